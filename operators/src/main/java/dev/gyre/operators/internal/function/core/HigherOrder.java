package dev.gyre.operators.internal.function.core;

import dev.gyre.api.ArrayType;
import dev.gyre.api.DataType;
import dev.gyre.api.GyreException;
import dev.gyre.api.MapType;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Lambda;
import dev.gyre.operators.internal.function.Coercion;
import dev.gyre.operators.internal.function.Invocation;
import dev.gyre.operators.internal.row.Value;

/** The checks that functions with lambdas share. */
final class HigherOrder {
    private HigherOrder() {}

    /** The call as this many arguments and a number of lambdas within the bounds. A plain value may stand for a lambda. */
    static Invocation shaped(Invocation call, int arguments, int fewestLambdas, int mostLambdas) {
        call.requireCount(arguments + fewestLambdas, arguments + mostLambdas);
        if (call.size() < arguments) {
            throw new GyreException(
                    "INVALID_LAMBDA_FUNCTION_CALL.PARAMETER_DOES_NOT_ACCEPT_LAMBDA_FUNCTION",
                    "%s takes %d value%s and then a lambda, such as x -> x + 1."
                            .formatted(call.name(), arguments, arguments == 1 ? "" : "s"));
        }
        return call.withLambdasFrom(arguments);
    }

    static Expression array(Invocation call, int index) {
        if (!(call.type(index) instanceof ArrayType)) {
            throw call.wrongType(index, "an array");
        }
        return call.argument(index);
    }

    static DataType elementType(Expression array) {
        return ((ArrayType) array.type()).elementType();
    }

    static MapType mapType(Invocation call, int index) {
        if (!(call.type(index) instanceof MapType map)) {
            throw call.wrongType(index, "a map");
        }
        return map;
    }

    /** The lambda with a boolean body. */
    static Lambda condition(Invocation call, Lambda lambda) {
        if (lambda.type() != DataType.BOOLEAN && lambda.type() != DataType.VOID) {
            throw wrongResult(call, lambda, DataType.BOOLEAN);
        }
        return new Lambda(lambda.parameters(), Coercion.implicitCast(lambda.body(), DataType.BOOLEAN));
    }

    static GyreException wrongResult(Invocation call, Lambda lambda, DataType expected) {
        return call.mismatch(
                "UNEXPECTED_INPUT_TYPE",
                "the lambda %s must give %s, not %s. Add a cast."
                        .formatted(lambda.sql(), expected.sql(), lambda.type().sql()));
    }

    static boolean isTrue(Value value) {
        return !value.isNull() && value.getBoolean();
    }
}
