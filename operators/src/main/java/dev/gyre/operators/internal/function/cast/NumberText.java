package dev.gyre.operators.internal.function.cast;

import dev.gyre.operators.internal.row.Decimal;
import dev.gyre.operators.internal.row.SliceBuilder;
import tools.jackson.core.io.NumberOutput;

/** Appends numbers as {@code CAST(x AS STRING)} writes them, without allocating. For decimals, see {@link Decimal#appendTo}. */
public final class NumberText {
    /** Room for the longest number, and for the whole words that the writer stores past its end. */
    private static final int ROOM_BYTES = Math.max(NumberOutput.MAX_DOUBLE_BYTES, NumberOutput.MAX_FLOAT_BYTES);

    private NumberText() {}

    public static SliceBuilder append(SliceBuilder out, long value) {
        int at = out.extend(ROOM_BYTES);
        return out.truncate(NumberOutput.outputLong(value, out.buffer().byteArray(), at));
    }

    /** The fewest digits that read back as the same number, on every Java release. */
    public static SliceBuilder append(SliceBuilder out, double value) {
        if (!Double.isFinite(value)) {
            return out.appendText(Double.isNaN(value) ? "NaN" : value > 0 ? "Infinity" : "-Infinity");
        }
        int at = out.extend(ROOM_BYTES);
        return out.truncate(NumberOutput.outputDouble(value, out.buffer().byteArray(), at));
    }

    public static SliceBuilder append(SliceBuilder out, float value) {
        if (!Float.isFinite(value)) {
            return append(out, (double) value);
        }
        int at = out.extend(ROOM_BYTES);
        return out.truncate(NumberOutput.outputFloat(value, out.buffer().byteArray(), at));
    }
}
