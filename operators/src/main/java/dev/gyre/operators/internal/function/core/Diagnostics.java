package dev.gyre.operators.internal.function.core;

import dev.gyre.operators.internal.DataException;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Literal;
import dev.gyre.operators.internal.expression.Types;
import dev.gyre.operators.internal.function.Invocation;
import dev.gyre.operators.internal.function.OrNull;
import dev.gyre.operators.internal.function.Rule;
import dev.gyre.operators.internal.function.Scalar;
import dev.gyre.operators.internal.function.Sql;
import dev.gyre.operators.internal.row.Value;

/** Functions for checking a query. */
public final class Diagnostics {
    private Diagnostics() {}

    @Scalar(name = "raise_error", doc = "Fails with this message.")
    @Sql("VOID")
    @SuppressWarnings("DoNotCallSuggester") // Generated code calls it in order to fail.
    public static Value raiseError(@OrNull @Sql("STRING") Value message) {
        throw DataException.about("USER_RAISED_EXCEPTION", "The query raised the error {}.", message);
    }

    @Rule(
            name = "assert_true",
            arguments = "condition[, message]",
            doc = "Null if the condition is true, and otherwise fails with the message.")
    public static Expression assertTrue(Invocation call) {
        call.requireCount(1, 2);
        Expression message = call.size() == 2
                ? call.argument(1)
                : Literal.of(call.argument(0).sql() + " is not true");
        return call.resolve("if", call.argument(0), Literal.NULL, call.resolve("raise_error", message));
    }

    @Rule(name = "typeof", arguments = "value", doc = "The name of the value's type. The value is not evaluated.")
    public static Expression typeOf(Invocation call) {
        call.requireCount(1);
        return Literal.of(Types.shortName(call.type(0)));
    }
}
