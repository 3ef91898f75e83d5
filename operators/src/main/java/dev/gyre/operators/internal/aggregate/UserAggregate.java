package dev.gyre.operators.internal.aggregate;

import dev.gyre.api.Aggregator;
import dev.gyre.api.DataType;
import dev.gyre.api.GyreException;
import dev.gyre.api.StructField;
import dev.gyre.api.StructType;
import dev.gyre.operators.internal.aggregate.AggregateFunction.Typed;
import dev.gyre.operators.internal.aggregate.accumulator.Accumulator;
import dev.gyre.operators.internal.aggregate.accumulator.UserAccumulator;
import dev.gyre.operators.internal.aggregate.accumulator.UserCode;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Struct;
import dev.gyre.operators.internal.function.Invocation;
import dev.gyre.operators.internal.function.Resolver;
import dev.gyre.operators.internal.row.JavaTypes;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.IntStream;

/** An aggregate that a user registered. It lies among the session's functions, so that each name has one meaning. */
public final class UserAggregate implements Resolver {
    private final UserCode code;
    private final DataType input;
    private final List<StructField> parameters;
    private final AggregateFunction function;

    public UserAggregate(String name, Aggregator<?, ?, ?> aggregator) {
        code = UserCode.of(aggregator);
        input = JavaTypes.of(code.input());
        parameters = input instanceof StructType record ? record.fields() : List.of(new StructField("value", input));
        DataType result = JavaTypes.of(code.result());
        DataType nullableResult = result instanceof StructType struct ? struct.asNullable() : result;
        function = new AggregateFunction(
                List.of(name),
                "%s<%s>"
                        .formatted(
                                name.toLowerCase(Locale.ROOT),
                                JavaTypes.of(code.buffer()).sql()),
                "",
                "",
                Set.of(),
                request -> Typed.nullable(nullableResult, arguments(request.call())),
                this::accumulator,
                call -> call.text(call.name(), call.arguments()));
    }

    AggregateFunction function() {
        return function;
    }

    @Override
    public Expression resolve(Invocation call) {
        throw new GyreException(
                "UNSUPPORTED_EXPR_FOR_OPERATOR",
                "%s is an aggregate, and has no value for a single row.".formatted(call.name()));
    }

    private Expression[] arguments(Invocation call) {
        call.requireCount(parameters.size());
        return IntStream.range(0, parameters.size())
                .mapToObj(i -> call.coerce(i, parameters.get(i).dataType()))
                .toArray(Expression[]::new);
    }

    private Accumulator accumulator(Binding binding) {
        for (int i = 0; i < parameters.size(); i++) {
            if (!parameters.get(i).nullable()) {
                binding.skipNulls(binding.argument(i));
            }
        }
        Expression value = input instanceof StructType record
                ? Struct.of(record.fieldNames(), binding.call().arguments())
                : binding.argument(0);
        return new UserAccumulator(
                code, binding.operand(value), binding.maxBytes(), binding.call().sql(), binding.isRehearsal());
    }
}
