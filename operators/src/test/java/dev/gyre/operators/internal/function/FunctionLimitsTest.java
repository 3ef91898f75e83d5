package dev.gyre.operators.internal.function;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gyre.api.DataType;
import dev.gyre.api.DayTimeIntervalType;
import dev.gyre.api.StructType;
import dev.gyre.operators.internal.DataException;
import dev.gyre.operators.internal.Limit;
import dev.gyre.operators.internal.RejectedRows;
import dev.gyre.operators.internal.RowContext;
import dev.gyre.operators.internal.Settings;
import dev.gyre.operators.internal.codegen.Evaluator;
import dev.gyre.operators.internal.codegen.ExpressionCompiler;
import dev.gyre.operators.internal.expression.ColumnRef;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Literal;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.Values;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** What a row can ask of a function is bounded, and a constant that is wrong is refused before the first row. */
class FunctionLimitsTest {
    private static final Settings SETTINGS = new Settings(ZoneOffset.UTC, Map.of(Limit.MATCH_STEPS, 1_000_000L));
    private static final StructType SCHEMA = StructType.fromDDL("text STRING, count INT");
    private static final Expression TEXT = ColumnRef.of(SCHEMA, 0);
    private static final Expression COUNT = ColumnRef.of(SCHEMA, 1);
    private static final FunctionRegistry FUNCTIONS = new FunctionRegistry(SETTINGS);

    static Stream<Expression> callsThatGrowWithACount() {
        Literal start = new Literal(Instant.EPOCH, DataType.TIMESTAMP);
        Literal second = new Literal(Duration.ofSeconds(1), DayTimeIntervalType.DAY_TO_SECOND);
        return Stream.of(
                call("repeat", TEXT, COUNT),
                call("space", COUNT),
                call("lpad", TEXT, COUNT),
                call("rpad", TEXT, COUNT, TEXT),
                call("array_repeat", TEXT, COUNT),
                call("array_insert", call("array", TEXT), COUNT, TEXT),
                call("sequence", Literal.of(1), COUNT),
                call("sequence", start, call("timestamp_seconds", COUNT), second),
                call("format_number", COUNT, COUNT),
                call("format_string", call("concat", Literal.of("%0"), COUNT, Literal.of("d")), COUNT));
    }

    @ParameterizedTest
    @MethodSource("callsThatGrowWithACount")
    void aHugeResultFailsOnlyItsRow(Expression call) {
        Evaluator evaluator = compile(call);

        assertFailsRow(evaluator, row("ab", Integer.MAX_VALUE), "gyre.maxRowBytes");
        assertThat(evaluator.evaluate(row("ab", 3)).isNull()).isFalse();
    }

    @Test
    void aFormatThatRepeatsALongValueIsRefused() {
        Expression call = call("format_string", Literal.of("%1$s".repeat(100_000)), TEXT);

        assertFailsRow(compile(call), row("a".repeat(1 << 20), 0), "gyre.maxRowBytes");
    }

    @Test
    void theWidestSequenceIsRefused() {
        assertFailsRow(
                compile(call("sequence", Literal.of(Long.MIN_VALUE), Literal.of(Long.MAX_VALUE), COUNT)),
                row("", 1),
                "gyre.maxRowBytes");
    }

    @Test
    void aRegularExpressionThatOverflowsTheStackFailsOnlyItsRow() {
        Evaluator evaluator = compile(call("rlike", TEXT, Literal.of("^(a|bc)*$")));

        assertFailsRow(evaluator, row("a".repeat(500_000), 0), "overflows the stack");
        assertThat(evaluator.evaluate(row("abc", 0)).getBoolean()).isTrue();
    }

    @Test
    void aRegularExpressionThatBacktracksWithoutEndFailsOnlyItsRow() {
        Evaluator evaluator = compile(call("rlike", TEXT, Literal.of("^(.*a){20}$")));

        assertFailsRow(evaluator, row("a".repeat(60) + "!", 0), "gyre.maxMatchSteps");
        assertThat(evaluator.evaluate(row("a".repeat(3), 0)).getBoolean()).isFalse();
    }

    static Stream<Expression> callsThatCompareEachCharacterWithMany() {
        Literal other = Literal.of("a".repeat(2_000));
        Literal pattern = Literal.of("%" + "a_".repeat(1_000) + "b%");
        Literal often = new Literal(Integer.MAX_VALUE, DataType.INT);
        return Stream.of(
                call("levenshtein", TEXT, other),
                call("levenshtein", TEXT, other, often),
                call("jaro_winkler_similarity", TEXT, other),
                call("like", TEXT, pattern),
                call("ilike", TEXT, pattern),
                call("substring_index", TEXT, other, often),
                call("instr", TEXT, other, new Literal(1, DataType.INT), often));
    }

    @ParameterizedTest
    @MethodSource("callsThatCompareEachCharacterWithMany")
    void tooManyComparisonsFailOnlyTheirRow(Expression call) {
        Evaluator evaluator = compile(call);

        assertFailsRow(evaluator, row("a".repeat(10_000), 0), "gyre.maxMatchSteps");
        assertThat(evaluator.evaluate(row("abc", 0)).isNull()).isFalse();
    }

    @ParameterizedTest
    @CsvSource({
        "rlike, (, INVALID_PARAMETER_VALUE.PATTERN",
        "like, a\\, INVALID_FORMAT.ESC_AT_THE_END",
        "date_format, YYYY, DATETIME_WEEK_BASED_PATTERN",
        "try_to_timestamp, yyyy-T, INVALID_DATETIME_PATTERN",
        "from_utc_timestamp, Mars/Olympus, INVALID_TIMEZONE",
        "encode, EBCDIC, INVALID_PARAMETER_VALUE.CHARSET"
    })
    void aBadConstantIsRefusedBeforeAnyRow(String function, String constant, String condition) {
        assertThatThrownBy(() -> compile(call(function, TEXT, Literal.of(constant))))
                .hasMessageContaining(condition);
    }

    private static void assertFailsRow(Evaluator evaluator, BinaryRow row, String reason) {
        assertThatThrownBy(() -> evaluator.evaluate(row))
                .isInstanceOf(DataException.class)
                .hasMessageContaining(reason);
    }

    private static Expression call(String name, Expression... arguments) {
        return FUNCTIONS.resolve(name, arguments);
    }

    private static Evaluator compile(Expression call) {
        return new ExpressionCompiler(SETTINGS).evaluator(call).create(new RowContext(1, RejectedRows.FAIL));
    }

    private static BinaryRow row(String text, int count) {
        return Values.row(SCHEMA, List.of(text, count));
    }
}
