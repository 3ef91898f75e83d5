package dev.gyre.operators.internal.aggregate;

import static dev.gyre.operators.internal.aggregate.AggregateFunction.declare;

import dev.gyre.api.ArrayType;
import dev.gyre.api.DataType;
import dev.gyre.api.DecimalType;
import dev.gyre.operators.internal.aggregate.AggregateFunction.Trait;
import dev.gyre.operators.internal.aggregate.AggregateFunction.Typed;
import dev.gyre.operators.internal.aggregate.accumulator.Accumulator;
import dev.gyre.operators.internal.aggregate.accumulator.Operand;
import dev.gyre.operators.internal.aggregate.collect.ApproximatePercentile;
import dev.gyre.operators.internal.aggregate.collect.Fractions;
import dev.gyre.operators.internal.aggregate.collect.Mode;
import dev.gyre.operators.internal.aggregate.collect.Percentile;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Literal;
import dev.gyre.operators.internal.expression.SortKey;
import dev.gyre.operators.internal.expression.Types;
import dev.gyre.operators.internal.function.Coercion;
import dev.gyre.operators.internal.function.Invocation;
import java.util.List;
import java.util.Objects;

/** Percentiles and the mode. */
final class RankFunctions {
    private static final Literal DEFAULT_ACCURACY = Literal.of(10_000);
    private static final Literal ONCE = Literal.of(1L);
    private static final ArrayType DOUBLES = new ArrayType(DataType.DOUBLE);

    private RankFunctions() {}

    static List<AggregateFunction> all() {
        return List.of(
                declare(
                        "percentile_approx approx_percentile",
                        "value, fraction[, accuracy]",
                        "A value whose rank is within 1/accuracy (10,000) of the fraction. An array of fractions gives an array.",
                        RankFunctions::approximate,
                        RankFunctions::approximate),
                declare(
                        "percentile",
                        "value, fraction[, frequency]",
                        "The exact percentile, interpolated between two values. An array of fractions gives an array.",
                        RankFunctions::percentile,
                        RankFunctions::percentile),
                declare("median", "value", "The exact median.", RankFunctions::median, RankFunctions::median),
                withinGroup(
                        "percentile_cont",
                        "The exact percentile of `WITHIN GROUP (ORDER BY value)`, interpolated.",
                        false),
                withinGroup(
                        "percentile_disc",
                        "The first value of `WITHIN GROUP (ORDER BY value)` that reaches the fraction.",
                        true),
                declare(
                                "mode",
                                "value[, deterministic]",
                                "The most frequent value. Of several it is the smallest, or the first by `WITHIN GROUP (ORDER BY value)`.",
                                RankFunctions::mode,
                                RankFunctions::mode,
                                Trait.WITHIN_GROUP)
                        // Spark shows the opposite direction here.
                        .spelled(call -> shortOrder(call, true)));
    }

    private static Typed approximate(AggregateRequest request) {
        Invocation call = request.call();
        call.requireCount(2, 3);
        boolean temporal = Types.isDatetime(call.type(0)) || Types.isInterval(call.type(0));
        Expression value = temporal ? call.argument(0) : request.number(0);
        Expression fractions = fractions(request, 1);
        Expression accuracy = call.size() == 3 ? request.positiveConstant(2, Integer.MAX_VALUE) : DEFAULT_ACCURACY;
        return Typed.nullable(oneForEach(fractions, value.type()), value, fractions, accuracy);
    }

    private static Accumulator approximate(Binding binding) {
        Expression value = binding.argument(0);
        boolean asDouble = value.type() == DataType.FLOAT || value.type() instanceof DecimalType;
        return new ApproximatePercentile(
                binding.column(asDouble ? Coercion.implicitCast(value, DataType.DOUBLE) : value),
                value.type(),
                fractions(binding, 1),
                binding.number(2).longValue());
    }

    private static Typed percentile(AggregateRequest request) {
        request.call().requireCount(2, 3);
        Expression value = measure(request, request.call().argument(0));
        Expression fractions = fractions(request, 1);
        Expression frequency = request.call().size() == 3 ? request.integer(2) : ONCE;
        return Typed.nullable(oneForEach(fractions, SumFunctions.meanType(value.type())), value, fractions, frequency);
    }

    private static Accumulator percentile(Binding binding) {
        Expression frequency = binding.argument(2);
        int frequencyColumn = frequency.equals(ONCE) ? Percentile.ONCE : binding.column(frequency);
        return new Percentile(
                values(binding, binding.argument(0)), frequencyColumn, fractions(binding, 1), false, true);
    }

    private static Typed median(AggregateRequest request) {
        Expression value = measure(request, request.only());
        return Typed.nullable(SumFunctions.meanType(value.type()), value);
    }

    private static Accumulator median(Binding binding) {
        Fractions half = new Fractions(new double[] {0.5}, false);
        return new Percentile(values(binding, binding.argument(0)), Percentile.ONCE, half, false, true);
    }

    private static AggregateFunction withinGroup(String name, String doc, boolean discrete) {
        return declare(
                        name,
                        "fraction",
                        doc,
                        request -> {
                            request.only();
                            SortKey key = request.onlyOrder().map(value -> measure(request, value));
                            Expression fractions = fractions(request, 0);
                            return Typed.nullable(
                                            oneForEach(
                                                    fractions,
                                                    SumFunctions.meanType(
                                                            key.expression().type())),
                                            fractions)
                                    .orderedBy(List.of(key));
                        },
                        binding -> {
                            SortKey key = binding.call().order().get(0);
                            return new Percentile(
                                    values(binding, key.expression()),
                                    Percentile.ONCE,
                                    fractions(binding, 0),
                                    discrete,
                                    key.ascending());
                        },
                        Trait.WITHIN_GROUP)
                .spelled(call -> shortOrder(call, false));
    }

    private static Typed mode(AggregateRequest request) {
        Invocation call = request.call();
        if (call.size() == 0) {
            SortKey key = request.onlyOrder();
            return Typed.nullable(key.expression().type()).orderedBy(List.of(key));
        }
        call.requireCount(1, 2);
        if (!request.order().isEmpty()) {
            throw request.badOrder(
                    "WRONG_NUM_ORDERINGS", "it takes its value as an argument or in WITHIN GROUP, not both.");
        }
        return call.size() == 2 && request.flag(1)
                ? Typed.nullable(call.type(0)).orderedBy(List.of(new SortKey(call.argument(0), true, true)))
                : Typed.nullable(call.type(0), call.argument(0));
    }

    private static Accumulator mode(Binding binding) {
        List<SortKey> order = binding.call().order();
        SortKey key = order.isEmpty() ? new SortKey(binding.argument(0), true, true) : order.get(0);
        return new Mode(values(binding, key.expression()), !key.ascending());
    }

    private static String shortOrder(AggregateCall call, boolean descIfAscending) {
        return call.text(call.name(), call.arguments())
                + call.orderText(key -> key.expression().sql() + (key.ascending() == descIfAscending ? " DESC" : ""));
    }

    private static Operand values(Binding binding, Expression value) {
        binding.skipNulls(value);
        return binding.comparable(value);
    }

    /** What an exact percentile is taken of: an interval, or else a double. */
    private static Expression measure(AggregateRequest request, Expression value) {
        DataType type = value.type();
        if (Types.isInterval(type)) {
            return value;
        }
        if (!Types.isNumeric(type) && type != DataType.STRING && type != DataType.VOID) {
            throw request.call()
                    .mismatch(
                            "UNEXPECTED_INPUT_TYPE",
                            "%s is %s, not a number or an interval. Cast it.".formatted(value.sql(), type.sql()));
        }
        return Coercion.implicitCast(value, DataType.DOUBLE);
    }

    private static Expression fractions(AggregateRequest request, int index) {
        Invocation call = request.call();
        DataType type = call.type(index) instanceof ArrayType ? DOUBLES : DataType.DOUBLE;
        for (Object fraction : each(request.constant(index, type))) {
            if (!(fraction instanceof Double value)) {
                throw call.wrongType(index, "an array without nulls");
            }
            if (!(value >= 0 && value <= 1)) {
                throw call.mismatch("VALUE_OUT_OF_RANGE", "a fraction must be from 0 to 1, not %s.".formatted(value));
            }
        }
        return call.coerce(index, type);
    }

    private static Fractions fractions(Binding binding, int index) {
        Object constant = Objects.requireNonNull(binding.constant(index));
        return new Fractions(
                each(constant).stream().mapToDouble(Double.class::cast).toArray(), constant instanceof List);
    }

    private static List<?> each(Object fractions) {
        return fractions instanceof List<?> list ? list : List.of(fractions);
    }

    private static DataType oneForEach(Expression fractions, DataType type) {
        return fractions.type() instanceof ArrayType ? new ArrayType(type) : type;
    }
}
