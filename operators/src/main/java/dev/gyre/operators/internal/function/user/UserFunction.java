package dev.gyre.operators.internal.function.user;

import dev.gyre.api.DataType;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.function.Invocation;
import dev.gyre.operators.internal.function.MethodCall;
import dev.gyre.operators.internal.function.Resolver;
import dev.gyre.operators.internal.function.Signature;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A function that a user registered: what it takes and gives, and the method of {@link UserCalls} that runs its code.
 *
 * @param parameters the types that arguments are cast to; for each that is null, the argument goes as it is
 */
public record UserFunction(
        List<@Nullable DataType> parameters, DataType result, boolean deterministic, String method, List<Object> code)
        implements Resolver {

    @Override
    public Expression resolve(Invocation call) {
        call.requireCount(parameters.size());
        List<Expression> arguments = new ArrayList<>();
        for (DataType type : parameters) {
            arguments.add(type == null ? call.argument(arguments.size()) : call.coerce(arguments.size(), type));
        }
        MethodCall.Purity purity = deterministic ? MethodCall.Purity.REPEATABLE : MethodCall.Purity.VARYING;
        return MethodCall.of(Signature.of(UserCalls.class, method), code.toArray())
                .with(purity)
                .call(call.name(), result, arguments);
    }
}
