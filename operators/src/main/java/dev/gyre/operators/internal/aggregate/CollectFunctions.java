package dev.gyre.operators.internal.aggregate;

import static dev.gyre.operators.internal.aggregate.AggregateFunction.declare;

import dev.gyre.api.ArrayType;
import dev.gyre.api.DataType;
import dev.gyre.api.GyreException;
import dev.gyre.operators.internal.aggregate.AggregateFunction.Trait;
import dev.gyre.operators.internal.aggregate.AggregateFunction.Typed;
import dev.gyre.operators.internal.aggregate.accumulator.Accumulator;
import dev.gyre.operators.internal.aggregate.collect.CollectList;
import dev.gyre.operators.internal.aggregate.collect.CollectSet;
import dev.gyre.operators.internal.aggregate.collect.Concatenation;
import dev.gyre.operators.internal.aggregate.collect.HyperLogLog;
import dev.gyre.operators.internal.aggregate.collect.SortedRows;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Literal;
import dev.gyre.operators.internal.expression.SortKey;
import dev.gyre.operators.internal.expression.Types;
import dev.gyre.operators.internal.function.Coercion;
import dev.gyre.operators.internal.function.Invocation;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.Values;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** The aggregates that gather values, or estimate how many different ones there are. */
final class CollectFunctions {
    private static final double DEFAULT_DEVIATION = 0.05;

    private CollectFunctions() {}

    static List<AggregateFunction> all() {
        return List.of(
                declare(
                                "collect_list array_agg",
                                "value",
                                "An array of the values in the order of their arrival. Nulls are kept only with `RESPECT NULLS`.",
                                CollectFunctions::collect,
                                CollectFunctions::list,
                                Trait.NULL_TREATMENT)
                        .spelled(call -> collecting("collect_list", call)),
                declare(
                                "collect_set",
                                "value",
                                "An array of the different values. A null is kept only with `RESPECT NULLS`.",
                                CollectFunctions::collectDifferent,
                                CollectFunctions::set,
                                Trait.NULL_TREATMENT,
                                Trait.OWN_DISTINCT)
                        .spelled(call -> collecting("collect_set", call)),
                declare(
                        "listagg string_agg",
                        "value[, delimiter]",
                        "The strings or binary values joined, in the order of `WITHIN GROUP (ORDER BY ...)` or of their arrival.",
                        CollectFunctions::concatenate,
                        CollectFunctions::concatenate,
                        Trait.WITHIN_GROUP),
                declare(
                                "approx_count_distinct",
                                "value[, deviation]",
                                "An estimate of the number of different values, with this relative standard deviation (0.05).",
                                CollectFunctions::estimate,
                                CollectFunctions::estimate,
                                Trait.OWN_DISTINCT)
                        .spelled(call -> call.text(call.name(), call.arguments().subList(0, 1))));
    }

    private static String collecting(String name, AggregateCall call) {
        return call.text(name, call.arguments()) + (call.ignoreNulls() ? "" : " RESPECT NULLS");
    }

    private static Typed collect(AggregateRequest request) {
        return Typed.notNull(new ArrayType(request.only().type()), request.only())
                .ignoringNulls(Objects.requireNonNullElse(request.ignoreNulls(), true));
    }

    private static Typed collectDifferent(AggregateRequest request) {
        if (!Types.isOrderable(request.only().type())) {
            throw request.call()
                    .mismatch("UNSUPPORTED_INPUT_TYPE", "maps cannot be compared. Collect their map_entries instead.");
        }
        return collect(request);
    }

    private static Accumulator list(Binding binding) {
        return new CollectList(
                binding.operand(collected(binding)),
                binding.maxBytes(),
                binding.call().sql());
    }

    private static Accumulator set(Binding binding) {
        return new CollectSet(
                binding.comparable(collected(binding)),
                binding.maxBytes(),
                binding.call().sql());
    }

    private static Expression collected(Binding binding) {
        if (binding.call().ignoreNulls()) {
            binding.skipNulls(binding.argument(0));
        }
        return binding.argument(0);
    }

    private static Typed concatenate(AggregateRequest request) {
        Invocation call = request.call();
        call.requireCount(1, 2);
        Expression value = text(call, 0);
        Expression delimiter = Literal.NULL;
        if (call.size() == 2 && call.type(1) != DataType.VOID) {
            call.requireConstant(1);
            delimiter = text(call, 1);
            if (delimiter.type() != value.type()) {
                throw call.differentTypes("DATA_DIFF_TYPES", List.of(value, delimiter));
            }
        }
        if (request.distinct()
                && !request.order().stream().allMatch(key -> key.expression().equals(call.argument(0)))) {
            throw request.badOrder(
                    "MISMATCH_WITH_DISTINCT_INPUT", "with DISTINCT it can be ordered only by its own value.");
        }
        return Typed.nullable(value.type(), value, delimiter).orderedBy(request.order());
    }

    private static Expression text(Invocation call, int index) {
        return call.type(index) == DataType.BINARY ? call.argument(index) : call.coerce(index, DataType.STRING);
    }

    private static Accumulator concatenate(Binding binding) {
        AggregateCall call = binding.call();
        binding.skipNulls(binding.argument(0));
        List<Expression> fields = Stream.concat(
                        Stream.of(binding.argument(0)), call.order().stream().map(SortKey::expression))
                .toList();
        Object delimiter = binding.constant(1);
        return new Concatenation(
                binding.operand(Binding.struct(fields)),
                new SortedRows(call.order(), false),
                delimiter == null ? new Slice() : Values.toSlice(delimiter, call.type()),
                binding.maxBytes(),
                call.sql());
    }

    private static Typed estimate(AggregateRequest request) {
        Invocation call = request.call();
        call.requireCount(1, 2);
        double deviation = DEFAULT_DEVIATION;
        if (call.size() == 2) {
            if (Types.isIntegral(call.type(1))) {
                throw call.wrongType(1, "a fraction");
            }
            deviation = (Double) request.constant(1, DataType.DOUBLE);
        }
        double bits = HyperLogLog.bitsFor(deviation);
        if (!(bits >= HyperLogLog.MIN_BITS && bits <= HyperLogLog.MAX_BITS)) {
            throw new GyreException(
                    "FAILED_FUNCTION_CALL",
                    "The deviation of %s must be from 0.0003 to 0.39, not %s.".formatted(call.name(), deviation));
        }
        return Typed.notNull(DataType.BIGINT, call.argument(0), Literal.of(deviation));
    }

    private static Accumulator estimate(Binding binding) {
        Expression value = binding.argument(0);
        binding.skipNulls(value);
        Expression hashable = Types.isOrderable(value.type()) ? value : Coercion.implicitCast(value, DataType.STRING);
        return new HyperLogLog(binding.column(binding.function("xxhash64", hashable)), (int)
                HyperLogLog.bitsFor(binding.number(1).doubleValue()));
    }
}
