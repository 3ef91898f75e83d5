package dev.gyre.operators.internal.function.core;

import dev.gyre.api.DataType;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Labeled;
import dev.gyre.operators.internal.function.Coercion;
import dev.gyre.operators.internal.function.Invocation;
import dev.gyre.operators.internal.function.Rule;

/** Casts that are written as functions. */
public final class CastFunctions {
    private CastFunctions() {}

    @Rule(
            name = "string",
            aliases = {
                "boolean",
                "tinyint",
                "smallint",
                "int",
                "bigint",
                "float",
                "double",
                "decimal",
                "binary",
                "date",
                "timestamp"
            },
            transparent = true,
            arguments = "value",
            doc = "`CAST(value AS type)`, for the type of that name.")
    public static Expression castTo(Invocation call) {
        call.requireCount(1);
        return new Labeled(call.argument(0).sql(), Coercion.cast(call.argument(0), DataType.fromDDL(call.name())));
    }
}
