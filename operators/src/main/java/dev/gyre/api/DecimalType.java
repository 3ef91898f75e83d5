package dev.gyre.api;

/** An exact number of {@code precision} digits, {@code scale} of them after the point. */
public record DecimalType(int precision, int scale) implements DataType {
    public static final int MAX_PRECISION = 38;

    public DecimalType {
        if (precision > MAX_PRECISION) {
            throw new GyreException(
                    "DECIMAL_PRECISION_EXCEEDS_MAX_PRECISION",
                    "A decimal holds at most 38 digits, not %d. Use fewer, or a DOUBLE.".formatted(precision));
        }
        if (precision < 1 || scale < 0 || scale > precision) {
            throw new GyreException(
                    "INVALID_DECIMAL_TYPE",
                    "DECIMAL(%d,%d) needs a precision of at least 1, and a scale from 0 to the precision."
                            .formatted(precision, scale));
        }
    }

    @Override
    public String sql() {
        return "DECIMAL(" + precision + "," + scale + ")";
    }
}
