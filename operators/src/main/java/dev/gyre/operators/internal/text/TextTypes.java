package dev.gyre.operators.internal.text;

import dev.gyre.api.DataType;
import dev.gyre.api.DecimalType;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.RowWriter;
import dev.gyre.operators.internal.row.Slice;
import java.math.BigDecimal;
import java.util.regex.Pattern;

/** Finds the types of values that are given as text, as Spark does for CSV. Owned by one thread. */
public final class TextTypes {
    private static final Pattern WHOLE = Pattern.compile("[-+]?\\d+");
    private static final Pattern FRACTION =
            Pattern.compile("[-+]?(?:\\d++\\.?\\d*+|\\.\\d++)(?:[eE][-+]?\\d++)?|NaN|[-+]?Inf(?:inity)?");
    private static final Pattern DATE = Pattern.compile("\\d{4}-\\d\\d?-\\d\\d?");
    private static final Pattern TIMESTAMP = Pattern.compile("\\d{4}-\\d\\d?-\\d\\d?(?:[ T]\\d\\d?:.*)?");
    private static final int INT_DIGITS = 10;
    private static final int BIGINT_DIGITS = 20;

    private final ValueFormats formats;
    private final ValueParser dates;
    private final ValueParser timestamps;
    private final RowWriter discarded = new RowWriter(1, BinaryRow.fixedBytes(1));

    public TextTypes(ValueFormats formats) {
        this.formats = formats;
        dates = new ValueParser(DataType.DATE, formats);
        timestamps = new ValueParser(DataType.TIMESTAMP, formats);
    }

    public DataType narrowest(Slice value) {
        String text = value.toString();
        if (WHOLE.matcher(text).matches()) {
            return ofWholeNumber(text);
        }
        if (FRACTION.matcher(text).matches()) {
            return DataType.DOUBLE;
        }
        if ((formats.dateFormat() != null || DATE.matcher(text).matches()) && dates.parse(value, discarded, 0)) {
            return DataType.DATE;
        }
        if (isTimestamp(value)) {
            return DataType.TIMESTAMP;
        }
        return text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false") ? DataType.BOOLEAN : DataType.STRING;
    }

    public boolean isTimestamp(Slice value) {
        return (formats.timestampFormat() != null
                        || TIMESTAMP.matcher(value.toString()).matches())
                && timestamps.parse(value, discarded, 0);
    }

    public static DataType ofWholeNumber(String digits) {
        if (digits.length() > DecimalType.MAX_PRECISION + 1) {
            return DataType.DOUBLE;
        }
        BigDecimal number = new BigDecimal(digits);
        int bits = number.unscaledValue().bitLength();
        if (bits < Long.SIZE) {
            return bits < Integer.SIZE ? DataType.INT : DataType.BIGINT;
        }
        return decimal(number.precision(), 0);
    }

    /** A decimal if there is one of this size, else {@code DOUBLE}. */
    public static DataType decimal(long wholeDigits, long scale) {
        return wholeDigits + scale > DecimalType.MAX_PRECISION
                ? DataType.DOUBLE
                : new DecimalType((int) Math.max(1, wholeDigits + scale), (int) scale);
    }

    /** The narrowest type that holds the values of two that are not nested. {@code VOID} stands for no value yet. */
    public static DataType widen(DataType one, DataType other) {
        if (one.equals(other) || other == DataType.VOID) {
            return one;
        }
        if (one == DataType.VOID) {
            return other;
        }
        ValueKind first = ValueKind.of(one);
        ValueKind second = ValueKind.of(other);
        if (first.isTime() && second.isTime()) {
            return DataType.TIMESTAMP;
        }
        if (!first.isNumber() || !second.isNumber()) {
            return DataType.STRING;
        }
        if (first == ValueKind.DOUBLE || second == ValueKind.DOUBLE) {
            return DataType.DOUBLE;
        }
        return first.isWholeNumber() && second.isWholeNumber()
                ? DataType.BIGINT
                : decimal(Math.max(wholeDigits(one), wholeDigits(other)), Math.max(scale(one), scale(other)));
    }

    /** The type of a column once all its values have been seen. */
    public static DataType settle(DataType type) {
        return type == DataType.VOID ? DataType.STRING : type;
    }

    private static int wholeDigits(DataType number) {
        if (number instanceof DecimalType decimal) {
            return decimal.precision() - decimal.scale();
        }
        return number == DataType.INT ? INT_DIGITS : BIGINT_DIGITS;
    }

    private static int scale(DataType number) {
        return number instanceof DecimalType decimal ? decimal.scale() : 0;
    }
}
