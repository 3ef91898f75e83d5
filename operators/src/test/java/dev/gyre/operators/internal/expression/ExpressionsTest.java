package dev.gyre.operators.internal.expression;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gyre.api.ArrayType;
import dev.gyre.api.DataType;
import dev.gyre.operators.internal.Settings;
import dev.gyre.operators.internal.function.Coercion;
import dev.gyre.operators.internal.function.FunctionRegistry;
import dev.gyre.operators.internal.function.UnboundLambda;
import java.time.LocalDate;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ExpressionsTest {
    private static final Expression AMOUNT = new ColumnRef(3, "amount", DataType.DOUBLE, true);
    private static final Expression CARD = new ColumnRef(1, "card", DataType.BIGINT, false);
    private static final Expression SIZES = new ColumnRef(0, "sizes", new ArrayType(DataType.INT), true);

    private final FunctionRegistry functions = new FunctionRegistry(Settings.DEFAULT);

    /** State is named by this text, so a change here loses the state of running queries. */
    @Test
    void canonicalTextIsStable() {
        Expression expression = call(
                "if",
                call("and", call(">", AMOUNT, Literal.of(1)), call("isnotnull", CARD)),
                Literal.of("it's"),
                Literal.NULL);

        assertThat(Expressions.canonical(expression))
                .isEqualTo("case(and(>(amount, cast:DOUBLE(1:INT)), not(isnull(card))), 'it''s':STRING, NULL:STRING)");
    }

    @Test
    void canonicalTextIgnoresPositionsSpellingsAndParameterNames() {
        Expression plain = call("coalesce", AMOUNT, Literal.of(0.5));

        assertThat(Expressions.canonical(Expressions.remap(call("nvl", AMOUNT, Literal.of(0.5)), index -> index + 4)))
                .isEqualTo(Expressions.canonical(plain));
        assertThat(Expressions.canonical(doubled(SIZES, "x"))).isEqualTo(Expressions.canonical(doubled(SIZES, "size")));
        assertThat(Expressions.canonical(call("coalesce", AMOUNT, Literal.of(0.25))))
                .isNotEqualTo(Expressions.canonical(plain));
    }

    @Test
    void conjunctsAreFlatAndKeepTheirOrder() {
        Expression known = call("isnotnull", CARD);
        Expression condition = call("and", call("between", AMOUNT, Literal.of(1), Literal.of(2)), known);

        assertThat(Expressions.conjuncts(condition))
                .extracting(Expression::sql)
                .containsExactly("(amount >= 1)", "(amount <= 2)", "(card IS NOT NULL)");
        assertThat(Expressions.and(Expressions.conjuncts(condition))).isEqualTo(condition);
        assertThat(Expressions.columns(condition).stream()).containsExactly(1, 3);
    }

    @Test
    void knowsWhatCanFailAndWhatIsConstant() {
        assertThat(List.of(call("+", CARD, CARD), call("/", AMOUNT, AMOUNT), Coercion.cast(AMOUNT, DataType.INT)))
                .allMatch(Expressions::canFail);
        assertThat(List.of(
                        call("*", AMOUNT, CARD),
                        call("try_divide", CARD, CARD),
                        Coercion.tryCast(AMOUNT, DataType.INT)))
                .noneMatch(Expressions::canFail);

        Expression closed = doubled(call("array", Literal.of(1)), "x");
        assertThat(closed).matches(Expressions::isConstant);
        assertThat(List.of(
                        call("rand"),
                        doubled(SIZES, "x"),
                        ((Lambda) closed.children().get(1)).body()))
                .noneMatch(Expressions::isConstant);
    }

    @Test
    void textShowsOnlyWhatWasWritten() {
        assertThat(Stream.of(
                                call("-", CARD),
                                call("abs", CARD),
                                call("try_divide", AMOUNT, CARD),
                                call("nvl", AMOUNT, CARD),
                                new Literal(LocalDate.of(2024, 1, 31), DataType.DATE))
                        .map(Expression::sql))
                .containsExactly(
                        "(- card)", "abs(card)", "try_divide(amount, card)", "nvl(amount, card)", "DATE '2024-01-31'");
    }

    @Test
    void callBecomesNullableWithItsArgument() {
        Expression sum = call("+", CARD, CARD);
        Expression outer = Expressions.mapColumns(sum, column -> new ColumnRef(0, "card", column.type(), true));

        assertThat(sum.nullable()).isFalse();
        assertThat(outer.nullable()).isTrue();
    }

    @Test
    void nestedRewritesGrowInProportion() {
        Expression expression = CARD;
        for (int depth = 0; depth < 100; depth++) {
            expression = call("nullif", expression, Literal.of(depth));
        }

        assertThat(Expressions.size(expression)).isLessThan(2_000);
    }

    private Expression doubled(Expression array, String parameter) {
        return functions.resolve(
                "transform",
                List.of(array),
                List.of(new UnboundLambda(List.of(parameter), x -> call("+", x.get(0), x.get(0)))));
    }

    private Expression call(String name, Expression... arguments) {
        return functions.resolve(name, arguments);
    }
}
