package dev.gyre.operators.internal.function;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gyre.api.DataType;
import dev.gyre.api.StructType;
import dev.gyre.operators.internal.DataException;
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
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class FunctionRegistryTest {
    private static final Expression TEXT = new ColumnRef(0, "text", DataType.STRING, true);

    private final FunctionRegistry functions = new FunctionRegistry(Settings.DEFAULT);

    @Test
    void everyDeclarationCanBeReadAndEveryFunctionIsDescribed() {
        Map<String, Boolean> described = FunctionRegistry.reference().stream()
                .collect(Collectors.toMap(
                        FunctionDoc::name, entry -> !entry.doc().isEmpty(), Boolean::logicalOr));

        assertThat(described).hasSizeGreaterThan(200).doesNotContainValue(false);
    }

    @Test
    void refusalsNameTheCallAndTheCure() {
        assertThatThrownBy(() -> functions.resolve("coalese", TEXT))
                .hasMessageContainingAll("UNRESOLVED_ROUTINE", "Did you mean coalesce?");
        assertThatThrownBy(() -> functions.resolve("shiftleft", TEXT))
                .hasMessageContainingAll("WRONG_NUM_ARGS", "takes 2 arguments, not 1");
        assertThatThrownBy(() -> functions.resolve("shiftleft", Literal.TRUE, TEXT))
                .hasMessageContainingAll(
                        "UNEXPECTED_INPUT_TYPE", "shiftleft(true, text)", "argument 1 must be BIGINT or INT");
    }

    @Test
    void failureKeepsTheRowsValuesApart() {
        Expression sum = functions.resolve("+", TEXT, Literal.of(1));
        Evaluator evaluator = compile(sum, 0);

        assertThatThrownBy(
                        () -> evaluator.evaluate(Values.row(StructType.fromDDL("text STRING"), List.of("4000-1234"))))
                .isInstanceOfSatisfying(DataException.class, failure -> {
                    assertThat(failure.getMessage())
                            .contains("CAST_INVALID_INPUT", "'4000-1234'", "CAST(text AS BIGINT)");
                    assertThat(failure.reasonWithoutValues())
                            .contains("CAST(text AS BIGINT)")
                            .doesNotContain("4000");
                });
    }

    @Test
    void replayFromAnyPositionDrawsTheSame() {
        Expression draws = functions.resolve(
                "array", functions.resolve("rand"), functions.resolve("rand"), functions.resolve("randn"));
        List<Object> unbroken = drawn(draws, 1, 1, 2, 2, 3);

        assertThat(drawn(draws, 1, 2, 2, 3)).isEqualTo(unbroken.subList(1, 4));
        assertThat(Stream.concat(unbroken.stream(), drawn(draws, 2, 1).stream())
                        .flatMap(values -> ((List<?>) values).stream()))
                .doesNotHaveDuplicates();
    }

    @Test
    void drawsHaveTheirDistributions() {
        long[] positions = LongStream.range(0, 20_000).toArray();
        double[] uniform = drawn(functions.resolve("rand"), 1, positions).stream()
                .mapToDouble(Double.class::cast)
                .toArray();
        double[] normal = drawn(functions.resolve("randn"), 1, positions).stream()
                .mapToDouble(Double.class::cast)
                .toArray();

        assertThat(Arrays.stream(uniform)
                        .filter(value -> value >= 0 && value < 0.1)
                        .count())
                .isBetween(1_850L, 2_150L);
        assertThat(Arrays.stream(normal).filter(value -> value > 1).count()).isBetween(3_000L, 3_350L);
        assertThat(drawn(functions.resolve("uuid"), 1, 1, 2, 3))
                .doesNotHaveDuplicates()
                .allSatisfy(text -> {
                    UUID uuid = UUID.fromString((String) text);
                    assertThat(List.<Object>of(uuid.toString(), uuid.version(), uuid.variant()))
                            .containsExactly(text, 4, 2);
                });
    }

    private static List<Object> drawn(Expression expression, long seed, long... positions) {
        RowContext context = new RowContext(seed, RejectedRows.FAIL);
        Evaluator evaluator =
                new ExpressionCompiler(Settings.DEFAULT).evaluator(expression).create(context);
        List<Object> values = new ArrayList<>();
        for (long position : positions) {
            context.moveTo(position);
            values.add(evaluator.evaluate(new BinaryRow(0)).getObject());
        }
        return values;
    }

    private static Evaluator compile(Expression expression, long seed) {
        return new ExpressionCompiler(Settings.DEFAULT)
                .evaluator(expression)
                .create(new RowContext(seed, RejectedRows.FAIL));
    }
}
