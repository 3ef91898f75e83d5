package dev.gyre.operators.internal.function.cast;

import dev.gyre.api.DataType;
import dev.gyre.api.StructType;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Types;
import dev.gyre.operators.internal.function.MethodCall;
import dev.gyre.operators.internal.function.Signature;
import dev.gyre.operators.internal.row.Ordering;
import java.util.List;

/** Makes equal values equal in their bytes, for grouping and joining. */
public final class Keys {
    private Keys() {}

    /** The same value with one NaN and one zero, and with the fields of its structs laid out in order. */
    public static Expression normalized(Expression value) {
        DataType type = value.type();
        if (Types.isFloatingPoint(type)) {
            String method = type == DataType.FLOAT ? "normalizeFloat" : "normalizeDouble";
            return MethodCall.of(Signature.of(Keys.class, method))
                    .asInfallible()
                    .call("normalize", type, List.of(value));
        }
        boolean ambiguous = Types.contains(type, part -> Types.isFloatingPoint(part) || part instanceof StructType);
        return ambiguous ? Casts.mapParts(value, type, (part, unused) -> normalized(part)) : value;
    }

    public static float normalizeFloat(float value) {
        return Ordering.normalize(value);
    }

    public static double normalizeDouble(double value) {
        return Ordering.normalize(value);
    }
}
