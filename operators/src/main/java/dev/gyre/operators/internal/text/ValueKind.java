package dev.gyre.operators.internal.text;

import dev.gyre.api.ArrayType;
import dev.gyre.api.AtomicType;
import dev.gyre.api.DataType;
import dev.gyre.api.DayTimeIntervalType;
import dev.gyre.api.DecimalType;
import dev.gyre.api.MapType;
import dev.gyre.api.YearMonthIntervalType;

/** A type without its parameters, so that a codec can switch on it instead of making a virtual call for each value. */
public enum ValueKind {
    VOID,
    BOOLEAN,
    TINYINT,
    SMALLINT,
    INT,
    BIGINT,
    FLOAT,
    DOUBLE,
    DECIMAL,
    STRING,
    BINARY,
    DATE,
    TIMESTAMP,
    TIMESTAMP_NTZ,
    DAY_TIME_INTERVAL,
    YEAR_MONTH_INTERVAL,
    ARRAY,
    MAP,
    STRUCT;

    public static ValueKind of(DataType type) {
        if (type instanceof AtomicType atomic) {
            return valueOf(atomic.name());
        }
        if (type instanceof DecimalType) {
            return DECIMAL;
        }
        if (type instanceof DayTimeIntervalType) {
            return DAY_TIME_INTERVAL;
        }
        if (type instanceof YearMonthIntervalType) {
            return YEAR_MONTH_INTERVAL;
        }
        return type instanceof ArrayType ? ARRAY : type instanceof MapType ? MAP : STRUCT;
    }

    public boolean isWholeNumber() {
        return this == TINYINT || this == SMALLINT || this == INT || this == BIGINT;
    }

    public boolean isNumber() {
        return isWholeNumber() || this == FLOAT || this == DOUBLE || this == DECIMAL;
    }

    public boolean isTime() {
        return this == DATE || this == TIMESTAMP || this == TIMESTAMP_NTZ;
    }

    public boolean isNested() {
        return this == ARRAY || this == MAP || this == STRUCT;
    }
}
