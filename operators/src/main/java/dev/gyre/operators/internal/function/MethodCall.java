package dev.gyre.operators.internal.function;

import dev.gyre.api.DataType;
import dev.gyre.operators.internal.DataException;
import dev.gyre.operators.internal.expression.Call;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Expressions;
import java.util.List;

/**
 * The static method behind a {@link Call}.
 *
 * @param lenient whether a {@link DataException} from it gives null
 * @param attachments objects that go to the parameters of their classes
 */
public record MethodCall(
        Signature signature, boolean deterministic, boolean canFail, boolean lenient, List<Object> attachments)
        implements Call.Implementation {
    public MethodCall {
        attachments = List.copyOf(attachments);
    }

    public static MethodCall of(Signature signature, Object... attachments) {
        return new MethodCall(signature, signature.deterministic(), signature.canFail(), false, List.of(attachments));
    }

    public MethodCall asLenient() {
        return new MethodCall(signature, deterministic, false, true, attachments);
    }

    public MethodCall asNondeterministic() {
        return new MethodCall(signature, false, canFail, lenient, attachments);
    }

    public MethodCall asInfallible() {
        return new MethodCall(signature, deterministic, false, lenient, attachments);
    }

    public Call call(String name, DataType type, List<Expression> arguments) {
        boolean nullable = lenient || signature.mayGiveNull() || Expressions.anyNullable(arguments);
        return new Call(name, arguments, type, nullable, this);
    }
}
