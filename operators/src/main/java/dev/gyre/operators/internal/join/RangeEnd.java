package dev.gyre.operators.internal.join;

import dev.gyre.api.DataType;
import dev.gyre.operators.internal.codegen.Evaluator;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.Layout;
import dev.gyre.operators.internal.row.Ordering;
import dev.gyre.operators.internal.row.Value;
import dev.gyre.operators.internal.stateful.OperatorContext;
import org.jspecify.annotations.Nullable;

/** One end of a range, as a long that is ordered as the value is. */
public final class RangeEnd {
    private final @Nullable Evaluator evaluator;
    private final Layout layout;
    private long value;

    /** Without an expression, the range is open at this end, and the value is always {@code ifOpen}. */
    public RangeEnd(@Nullable Expression expression, long ifOpen, OperatorContext context) {
        this.evaluator = expression == null
                ? null
                : context.compiler().evaluator(expression).create(context.rows());
        this.layout = expression == null ? Layout.LONG : Layout.of(expression.type());
        this.value = ifOpen;
    }

    public static boolean supports(DataType type) {
        return Layout.of(type) != Layout.SLICE;
    }

    /** Takes this row's value. Returns false for a null, which no comparison holds for. */
    public boolean read(BinaryRow row) {
        if (evaluator == null) {
            return true;
        }
        Value result = evaluator.evaluate(row);
        if (result.isNull()) {
            return false;
        }
        value = switch (layout) {
            case FLOAT -> ordered(result.getFloat());
            case DOUBLE -> ordered(result.getDouble());
            default -> result.getLong();
        };
        return true;
    }

    public long value() {
        return value;
    }

    /** Negative numbers have their magnitude's bits flipped, so that a larger magnitude comes first. */
    private static long ordered(double number) {
        long bits = Double.doubleToLongBits(Ordering.normalize(number));
        return bits ^ ((bits >> (Long.SIZE - 1)) >>> 1);
    }
}
