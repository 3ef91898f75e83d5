package dev.gyre.operators.internal.aggregate;

import static dev.gyre.operators.internal.aggregate.AggregateFunction.declare;

import dev.gyre.api.ArrayType;
import dev.gyre.api.DataType;
import dev.gyre.operators.internal.aggregate.AggregateFunction.Trait;
import dev.gyre.operators.internal.aggregate.AggregateFunction.Typed;
import dev.gyre.operators.internal.aggregate.accumulator.Accumulator;
import dev.gyre.operators.internal.aggregate.accumulator.Bits;
import dev.gyre.operators.internal.aggregate.accumulator.Extreme;
import dev.gyre.operators.internal.aggregate.accumulator.ExtremeBy;
import dev.gyre.operators.internal.aggregate.accumulator.Pick;
import dev.gyre.operators.internal.aggregate.collect.Leaders;
import dev.gyre.operators.internal.aggregate.collect.SortedRows;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.SortKey;
import dev.gyre.operators.internal.function.Invocation;
import java.util.List;
import java.util.Objects;

/** The aggregates that choose among the values, or join their bits. */
final class ValueFunctions {
    private static final int MOST_LEADERS = 100_000;

    private ValueFunctions() {}

    static List<AggregateFunction> all() {
        return List.of(
                extreme("min", "The smallest value.", false),
                extreme("max", "The largest value. NaN is above all other numbers.", true),
                extremeBy("min_by", "smallest", false),
                extremeBy("max_by", "largest", true),
                pick("first first_value", "The value of the first row to arrive", false),
                pick("last last_value", "The value of the last row to arrive", true),
                pick("any_value", "The value of some row", false),
                booleans("bool_and every", "Whether all values are true.", Bits.Operation.AND),
                booleans("bool_or any some", "Whether any value is true.", Bits.Operation.OR),
                bits("bit_and", "The bits that are set in all integers.", Bits.Operation.AND),
                bits("bit_or", "The bits that are set in any integer.", Bits.Operation.OR),
                bits("bit_xor", "The bits that are set in an odd number of the integers.", Bits.Operation.XOR));
    }

    private static AggregateFunction extreme(String name, String doc, boolean largest) {
        return declare(
                name,
                "value",
                doc,
                request -> {
                    request.call().requireOrderable(request.only().type());
                    return Typed.nullable(request.only().type(), request.only());
                },
                binding -> {
                    binding.skipNulls(binding.argument(0));
                    return new Extreme(binding.operand(binding.argument(0)), largest);
                },
                Trait.OWN_DISTINCT);
    }

    private static AggregateFunction extremeBy(String name, String rank, boolean largest) {
        return declare(
                name,
                "value, rank[, k]",
                "The value in the row of the %s rank or, with k, an array of those in the first k such rows."
                        .formatted(rank),
                ValueFunctions::extremeBy,
                binding -> extremeBy(binding, largest));
    }

    private static Typed extremeBy(AggregateRequest request) {
        Invocation call = request.call();
        call.requireCount(2, 3);
        call.requireOrderable(call.type(1));
        return call.size() == 2
                ? Typed.nullable(call.type(0), call.argument(0), call.argument(1))
                : Typed.nullable(
                        new ArrayType(call.type(0)),
                        call.argument(0),
                        call.argument(1),
                        request.positiveConstant(2, MOST_LEADERS));
    }

    private static Accumulator extremeBy(Binding binding, boolean largest) {
        Expression value = binding.argument(0);
        Expression rank = binding.argument(1);
        binding.skipNulls(rank);
        if (binding.call().arguments().size() == 2) {
            return new ExtremeBy(binding.operand(value), binding.operand(rank), largest);
        }
        return new Leaders(
                binding.operand(Binding.struct(List.of(value, rank))),
                new SortedRows(List.of(new SortKey(rank, !largest, false)), true),
                binding.number(2).intValue(),
                binding.maxBytes());
    }

    private static AggregateFunction pick(String names, String doc, boolean last) {
        return declare(
                names,
                "value[, ignoreNulls]",
                doc + ". With `IGNORE NULLS`, rows with a null are passed over.",
                ValueFunctions::pick,
                binding -> {
                    if (binding.call().ignoreNulls()) {
                        binding.skipNulls(binding.argument(0));
                    }
                    return new Pick(binding.operand(binding.argument(0)), last);
                },
                Trait.NULL_TREATMENT);
    }

    private static Typed pick(AggregateRequest request) {
        Invocation call = request.call();
        call.requireCount(1, 2);
        boolean byArgument = call.size() == 2 && request.flag(1);
        return Typed.nullable(call.type(0), call.argument(0))
                .ignoringNulls(Objects.requireNonNullElse(request.ignoreNulls(), byArgument));
    }

    private static AggregateFunction booleans(String names, String doc, Bits.Operation operation) {
        return declare(
                names,
                "condition",
                doc,
                request -> {
                    request.only();
                    return Typed.nullable(DataType.BOOLEAN, request.call().coerce(0, DataType.BOOLEAN));
                },
                binding -> new Bits(binding.column(binding.argument(0)), operation));
    }

    private static AggregateFunction bits(String name, String doc, Bits.Operation operation) {
        return declare(
                name,
                "value",
                doc,
                request -> {
                    request.only();
                    return Typed.nullable(request.integer(0).type(), request.integer(0));
                },
                binding -> new Bits(binding.column(binding.argument(0)), operation));
    }
}
