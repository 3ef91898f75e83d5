package dev.gyre.operators.internal.row;

import dev.gyre.api.AtomicType;
import dev.gyre.api.DataType;
import dev.gyre.api.DayTimeIntervalType;
import dev.gyre.api.DecimalType;
import dev.gyre.api.YearMonthIntervalType;

/** How values of a type are held, in a row's slot and in generated code. */
public enum Layout {
    /** Also {@code VOID}, which is always null. */
    BOOLEAN(boolean.class),
    BYTE(byte.class),
    SHORT(short.class),
    /** Also days since 1970, and the months of an interval. */
    INT(int.class),
    /** Also microseconds, of timestamps and intervals, and the unscaled value of a decimal of up to 18 digits. */
    LONG(long.class),
    FLOAT(float.class),
    DOUBLE(double.class),
    /**
     * Bytes in the row's tail: UTF-8 for a string; for a longer decimal, its unscaled value as the low and then the
     * high half of 128 bits; for arrays, maps and structs, see {@link BinaryRow}.
     */
    SLICE(Slice.class);

    public static final int MAX_LONG_DIGITS = 18;

    private final Class<?> javaType;

    Layout(Class<?> javaType) {
        this.javaType = javaType;
    }

    public Class<?> javaType() {
        return javaType;
    }

    public static Layout of(DataType type) {
        if (type instanceof AtomicType atomic) {
            return switch (atomic) {
                case VOID, BOOLEAN -> BOOLEAN;
                case TINYINT -> BYTE;
                case SMALLINT -> SHORT;
                case INT, DATE -> INT;
                case BIGINT, TIMESTAMP, TIMESTAMP_NTZ -> LONG;
                case FLOAT -> FLOAT;
                case DOUBLE -> DOUBLE;
                case STRING, BINARY -> SLICE;
            };
        }
        if (type instanceof DecimalType decimal) {
            return decimal.precision() <= MAX_LONG_DIGITS ? LONG : SLICE;
        }
        if (type instanceof DayTimeIntervalType) {
            return LONG;
        }
        return type instanceof YearMonthIntervalType ? INT : SLICE;
    }
}
