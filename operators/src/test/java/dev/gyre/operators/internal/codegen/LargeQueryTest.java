package dev.gyre.operators.internal.codegen;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gyre.api.DataType;
import dev.gyre.api.StructType;
import dev.gyre.operators.internal.Operator;
import dev.gyre.operators.internal.RejectedRows;
import dev.gyre.operators.internal.RowContext;
import dev.gyre.operators.internal.Settings;
import dev.gyre.operators.internal.expression.ColumnRef;
import dev.gyre.operators.internal.expression.Comparison;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Field;
import dev.gyre.operators.internal.expression.In;
import dev.gyre.operators.internal.expression.Literal;
import dev.gyre.operators.internal.function.FunctionRegistry;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.Values;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Expressions far larger than one method.  */
class LargeQueryTest {
    private static final int FEATURES = 50;
    private static final int RULES = 200;
    private static final StructType SCHEMA = StructType.fromDDL("n BIGINT, text STRING");
    private static final Expression N = ColumnRef.of(SCHEMA, 0);
    private static final Expression TEXT = ColumnRef.of(SCHEMA, 1);

    private final FunctionRegistry functions = new FunctionRegistry(Settings.DEFAULT);
    private final ExpressionCompiler compiler = new ExpressionCompiler(Settings.DEFAULT);
    private final RowContext context = new RowContext(1, RejectedRows.FAIL);

    @AfterEach
    void everyMethodIsSmallEnoughForTheJit() {
        assertThat(compiler.classes().largestMethodBytes()).isLessThan(8_000);
    }

    @Test
    void fiftyFeaturesAndTwoHundredRules() {
        List<Expression> features = many(FEATURES, i -> call("%", call("*", N, Literal.of(i + 1)), Literal.of(101)));
        IntFunction<Expression> feature = i -> new ColumnRef(i % FEATURES, "feature" + i, DataType.BIGINT, true);
        List<Expression> rules = many(
                RULES,
                i -> call(
                        "and",
                        call(">", feature.apply(i), Literal.of(i % 101)),
                        call("<", call("+", feature.apply(i + 1), feature.apply(i + 7)), Literal.of(90))));
        Expression score = rules.stream()
                .map(rule -> call("if", rule, Literal.of(1), Literal.of(0)))
                .reduce((a, b) -> call("+", a, b))
                .orElseThrow();
        List<Step> steps = List.of(
                new Step.Select(features),
                new Step.Where(functions.resolve("or", rules)),
                new Step.Select(Stream.concat(Stream.of(score), rules.stream()).toList()));
        List<Long> scores = new ArrayList<>();
        Operator run = compiler.fuse(SCHEMA, steps).create(context, row -> scores.add(row.getLong(0)));

        List<Long> expected = new ArrayList<>();
        for (long n = 0; n < 101; n++) {
            long input = n;
            IntFunction<Long> value = i -> input * (i % FEATURES + 1) % 101;
            expected.add(IntStream.range(0, RULES)
                    .filter(i -> value.apply(i) > i % 101 && value.apply(i + 1) + value.apply(i + 7) < 90)
                    .count());
            run.onRow(row(n, null));
        }

        assertThat(expected).contains(0L);
        assertThat(scores)
                .isNotEmpty()
                .isEqualTo(expected.stream().filter(count -> count > 0).toList());
    }

    @Test
    void longCaseStopsAtItsBranch() {
        Expression choice = functions.resolve(
                "case", many(2_000, i -> i % 2 == 0 ? call("<=", N, Literal.of(i)) : Literal.of("branch " + i)));
        Evaluator evaluator = compiler.evaluator(choice).create(context);

        assertThat(Stream.of(0L, 1_001L, 1_998L, 1_999L, null)
                        .map(n -> evaluator.evaluate(row(n, null)).getObject()))
                .containsExactly("branch 1", "branch 1003", "branch 1999", null, null);
    }

    @Test
    void longListsKeepTheirNullRules() {
        List<Expression> sums = many(400, i -> call("+", N, Literal.of(i)));
        List<Expression> withNull =
                Stream.concat(sums.stream(), Stream.of(Literal.NULL)).toList();

        assertThat(evaluate(new In(Literal.of(400L), sums), 1L)).isEqualTo(true);
        assertThat(evaluate(new In(Literal.of(400L), sums), 0L)).isEqualTo(false);
        assertThat(evaluate(
                        functions.resolve(
                                "in",
                                Stream.concat(Stream.of(Literal.of(-1)), withNull.stream())
                                        .toList()),
                        0L))
                .isNull();
        assertThat(evaluate(functions.resolve("greatest", withNull), 1L)).isEqualTo(400L);
        assertThat(evaluate(functions.resolve("concat", withNull), 1L)).isNull();
        assertThat(evaluate(new Field(functions.resolve("struct", sums), 399), 1L))
                .isEqualTo(400L);
        assertThat(evaluate(
                        functions.resolve(
                                "coalesce",
                                many(400, i -> call("nullif", call("least", N, Literal.of(i)), Literal.of(i)))),
                        398L))
                .isEqualTo(398L);
    }

    @Test
    void listOfManyLiteralsIsOneTable() {
        Expression blocked = new In(TEXT, many(50_000, i -> Literal.of("card " + i)));
        RowPredicate predicate = compiler.predicate(blocked).create(context);

        assertThat(predicate.test(row(null, "card 49999"))).isTrue();
        assertThat(predicate.test(row(null, "card 50000"))).isFalse();
    }

    @Test
    void caseThatNoClassHoldsIsRefusedAndItsMapIsNot() {
        List<Expression> entries = many(50_000, i -> i % 2 == 0 ? Literal.of((long) i) : Literal.of("value " + i));
        Expression choice = functions.resolve(
                "case",
                many(
                        entries.size(),
                        i -> i % 2 == 0 ? new Comparison(Comparison.Kind.EQUAL, N, entries.get(i)) : entries.get(i)));

        assertThatThrownBy(() -> compiler.evaluator(choice)).hasMessageContainingAll("EXPRESSION_TOO_LARGE", "a map");
        assertThat(evaluate(call("[]", functions.resolve("map", entries), N), 49_998L))
                .isEqualTo("value 49999");
    }

    @Test
    void deepNestingOfSharedValues() {
        Expression expression = N;
        for (int depth = 0; depth < 200; depth++) {
            expression = depth % 2 == 0
                    ? call("nullif", expression, Literal.of(depth))
                    : call("+", expression, Literal.of(0));
        }

        assertThat(evaluate(expression, 198L)).isNull();
        assertThat(evaluate(expression, 199L)).isEqualTo(199L);
    }

    @Test
    void classesGoWithTheirQuery() {
        WeakReference<ClassLoader> loader = new WeakReference<>(new ExpressionCompiler(Settings.DEFAULT)
                .projection(List.of(call("+", N, N)))
                .create(context)
                .getClass()
                .getClassLoader());

        System.gc();

        assertThat(loader.get()).isNull();
    }

    private Object evaluate(Expression expression, long n) {
        return compiler.evaluator(expression)
                .create(context)
                .evaluate(row(n, null))
                .getObject();
    }

    private static List<Expression> many(int count, IntFunction<Expression> maker) {
        return IntStream.range(0, count).mapToObj(maker).toList();
    }

    private Expression call(String name, Expression... arguments) {
        return functions.resolve(name, arguments);
    }

    private static BinaryRow row(Long n, String text) {
        return Values.row(SCHEMA, Arrays.asList(n, text));
    }
}
