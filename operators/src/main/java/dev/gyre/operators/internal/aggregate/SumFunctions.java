package dev.gyre.operators.internal.aggregate;

import static dev.gyre.operators.internal.aggregate.AggregateFunction.declare;

import dev.gyre.api.DataType;
import dev.gyre.api.DayTimeIntervalType;
import dev.gyre.api.DecimalType;
import dev.gyre.api.GyreException;
import dev.gyre.api.YearMonthIntervalType;
import dev.gyre.operators.internal.aggregate.AggregateFunction.Trait;
import dev.gyre.operators.internal.aggregate.AggregateFunction.Typed;
import dev.gyre.operators.internal.aggregate.accumulator.Accumulator;
import dev.gyre.operators.internal.aggregate.accumulator.Count;
import dev.gyre.operators.internal.aggregate.accumulator.DecimalSum;
import dev.gyre.operators.internal.aggregate.accumulator.DoubleSum;
import dev.gyre.operators.internal.aggregate.accumulator.LongSum;
import dev.gyre.operators.internal.aggregate.collect.CountDistinct;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Types;
import dev.gyre.operators.internal.function.Coercion;
import java.util.List;

/** Counts, sums and means. */
final class SumFunctions {
    private SumFunctions() {}

    static List<AggregateFunction> all() {
        return List.of(
                declare(
                        "count",
                        "value, ...",
                        "The number of rows in which no argument is null. `count(*)` counts all rows.",
                        SumFunctions::count,
                        SumFunctions::count,
                        Trait.OWN_DISTINCT),
                declare(
                        "count_if",
                        "condition",
                        "The number of rows in which the condition is true.",
                        SumFunctions::countIf,
                        SumFunctions::countIf),
                declare(
                        "sum",
                        "value",
                        "The sum of numbers or intervals. Integers give a BIGINT, and a decimal gains ten digits.",
                        SumFunctions::sum,
                        binding -> total(binding, 0, false, false)),
                declare(
                        "try_sum",
                        "value",
                        "As `sum`, but null on overflow.",
                        SumFunctions::sum,
                        binding -> total(binding, 0, false, true)),
                declare(
                        "avg mean",
                        "value",
                        "The mean of numbers or intervals. A decimal gains four places.",
                        SumFunctions::mean,
                        binding -> total(binding, 0, true, false)),
                declare(
                        "try_avg",
                        "value",
                        "As `avg`, but null on overflow.",
                        SumFunctions::mean,
                        binding -> total(binding, 0, true, true)),
                declare(
                        "regr_count",
                        "y, x",
                        "The number of pairs without a null.",
                        request -> Typed.notNull(DataType.BIGINT, pair(request)),
                        SumFunctions::countRows),
                declare(
                        "regr_avgx",
                        "y, x",
                        "The mean of x, over the pairs without a null.",
                        request -> meanOfPairs(request, 1),
                        binding -> meanOfPairs(binding, 1)),
                declare(
                        "regr_avgy",
                        "y, x",
                        "The mean of y, over the pairs without a null.",
                        request -> meanOfPairs(request, 0),
                        binding -> meanOfPairs(binding, 0)));
    }

    private static Typed count(AggregateRequest request) {
        if (request.call().size() == 0) {
            throw new GyreException(
                    "WRONG_NUM_ARGS.WITH_SUGGESTION", "count needs an argument. To count rows, write count(*).");
        }
        return Typed.notNull(DataType.BIGINT, request.call().arguments().toArray(Expression[]::new));
    }

    private static Accumulator count(Binding binding) {
        List<Expression> arguments = binding.call().arguments();
        if (!binding.call().distinct()) {
            return countRows(binding);
        }
        arguments.forEach(binding::skipNulls);
        return new CountDistinct(
                binding.comparable(arguments.size() == 1 ? arguments.get(0) : Binding.struct(arguments)));
    }

    private static Accumulator countRows(Binding binding) {
        binding.call().arguments().forEach(binding::skipNulls);
        return new Count();
    }

    private static Typed countIf(AggregateRequest request) {
        request.only();
        return Typed.notNull(DataType.BIGINT, request.call().coerce(0, DataType.BOOLEAN));
    }

    private static Accumulator countIf(Binding binding) {
        binding.onlyIf(binding.argument(0));
        return new Count();
    }

    private static Typed sum(AggregateRequest request) {
        Expression value = summand(request);
        if (value.type() instanceof DecimalType decimal) {
            return Typed.nullable(DecimalSum.sumType(decimal), value);
        }
        if (Types.isIntegral(value.type()) || Types.isInterval(value.type())) {
            return Typed.nullable(Types.isIntegral(value.type()) ? DataType.BIGINT : value.type(), value);
        }
        return Typed.nullable(DataType.DOUBLE, Coercion.implicitCast(value, DataType.DOUBLE));
    }

    private static Typed mean(AggregateRequest request) {
        Expression value = summand(request);
        return Typed.nullable(meanType(value.type()), value);
    }

    private static Expression summand(AggregateRequest request) {
        Expression value = request.only();
        if (value.type() == DataType.TIMESTAMP) {
            return Coercion.implicitCast(value, DataType.DOUBLE);
        }
        return Types.isInterval(value.type()) ? value : request.number(0);
    }

    /** The type of what lies between numbers or intervals of this type. */
    static DataType meanType(DataType type) {
        if (type instanceof DecimalType decimal) {
            return DecimalSum.meanType(decimal);
        }
        if (type instanceof DayTimeIntervalType) {
            return DayTimeIntervalType.DAY_TO_SECOND;
        }
        return type instanceof YearMonthIntervalType ? YearMonthIntervalType.YEAR_TO_MONTH : DataType.DOUBLE;
    }

    private static Accumulator total(Binding binding, int index, boolean mean, boolean nullOnOverflow) {
        AggregateCall call = binding.call();
        Expression value = binding.argument(index);
        if (call.type() == DataType.DOUBLE) {
            return new DoubleSum(binding.column(Coercion.implicitCast(value, DataType.DOUBLE)), mean);
        }
        if (value.type() instanceof DecimalType input) {
            return new DecimalSum(
                    binding.column(value), input, (DecimalType) call.type(), mean, nullOnOverflow, call.sql());
        }
        return new LongSum(binding.column(value), call.type(), mean, nullOnOverflow, call.sql());
    }

    private static Expression[] pair(AggregateRequest request) {
        request.call().requireCount(2);
        return new Expression[] {request.number(0), request.number(1)};
    }

    private static Typed meanOfPairs(AggregateRequest request, int index) {
        Expression[] pair = pair(request);
        return Typed.nullable(meanType(pair[index].type()), pair);
    }

    private static Accumulator meanOfPairs(Binding binding, int index) {
        binding.skipNulls(binding.argument(1 - index));
        return total(binding, index, true, false);
    }
}
