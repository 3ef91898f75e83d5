package dev.gyre.operators.internal.aggregate;

import dev.gyre.api.DataType;
import dev.gyre.api.GyreException;
import dev.gyre.operators.internal.aggregate.accumulator.Accumulator;
import dev.gyre.operators.internal.aggregate.accumulator.Count;
import dev.gyre.operators.internal.aggregate.accumulator.DoubleSum;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.SortKey;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** The built-in aggregate functions, by name. */
public final class AggregateFunctions {
    private AggregateFunctions() {}

    public static boolean isAggregate(String name) {
        return List.of("count", "sum", "avg").contains(name.toLowerCase(Locale.ROOT));
    }

    /**
     * Checks a call and coerces its arguments. {@code count(*)} is {@code count(1)}.
     *
     * @param ignoreNulls true for {@code IGNORE NULLS}, false for {@code RESPECT NULLS}, null for neither
     * @param withinGroup the terms of {@code WITHIN GROUP (ORDER BY ...)}
     */
    public static AggregateCall resolve(
            String name,
            List<Expression> arguments,
            boolean distinct,
            @Nullable Boolean ignoreNulls,
            @Nullable Expression filter,
            List<SortKey> withinGroup) {
        String function = name.toLowerCase(Locale.ROOT);
        boolean count = function.equals("count");
        if (!count && arguments.get(0).type() != DataType.DOUBLE) {
            throw new GyreException("DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE", name + " takes a DOUBLE.");
        }
        return new AggregateCall(
                function,
                arguments,
                distinct,
                Boolean.TRUE.equals(ignoreNulls),
                filter,
                count ? DataType.BIGINT : DataType.DOUBLE,
                !count,
                withinGroup);
    }

    static Accumulator accumulator(Binding binding) {
        if (binding.call().name().equals("count")) {
            binding.call().arguments().forEach(binding::skipNulls);
            return new Count();
        }
        return new DoubleSum(binding.column(0), binding.call().name().equals("avg"));
    }
}
