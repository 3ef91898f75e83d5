package dev.gyre.api;

import dev.gyre.operators.internal.Settings;
import dev.gyre.operators.internal.row.Columns;
import dev.gyre.operators.internal.row.RowView;
import dev.gyre.operators.internal.row.RowWriter;
import dev.gyre.operators.internal.row.SliceBuilder;
import dev.gyre.operators.internal.row.Values;
import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import org.jspecify.annotations.Nullable;

/**
 * Makes rows of one schema, one after another, for one thread. A setter takes its column's own type or one that widens
 * to it. All but {@link #set} and the setters of decimals allocate nothing.
 */
public final class RowBuilder {
    private static final long MICROS_PER_MILLI = 1_000;

    private final StructType schema;
    private final DataType[] types;
    private final long[] unset;
    private final RowWriter writer;
    private final SliceBuilder scratch;
    private final RowView view;
    private boolean built;

    /** A builder of rows of up to 16 MiB. */
    public RowBuilder(StructType schema) {
        this(schema, Settings.DEFAULT.maxRowBytes());
    }

    public RowBuilder(StructType schema, int maxRowBytes) {
        this.schema = schema;
        types = schema.fields().stream().map(StructField::dataType).toArray(DataType[]::new);
        unset = new long[(types.length + Long.SIZE - 1) / Long.SIZE];
        writer = new RowWriter(types.length, maxRowBytes);
        scratch = new SliceBuilder(maxRowBytes);
        view = new RowView(schema);
        clear();
    }

    /** Forgets what has been set since the last row. */
    public RowBuilder clear() {
        writer.reset();
        for (int word = 0; word < unset.length; word++) {
            int columns = types.length - word * Long.SIZE;
            unset[word] = columns >= Long.SIZE ? -1L : (1L << columns) - 1;
        }
        built = false;
        return this;
    }

    /** The row, valid until this builder's next use. Every column must have been set since the last one. */
    public Row build() {
        if (built) {
            clear();
        }
        built = true;
        for (int word = 0; word < unset.length; word++) {
            if (unset[word] != 0) {
                throw notSet(word * Long.SIZE + Long.numberOfTrailingZeros(unset[word]));
            }
        }
        return view.wrap(writer.row());
    }

    public RowBuilder setNull(int index) {
        type(index);
        if (!schema.field(index).nullable()) {
            throw refuse(new GyreException(
                    "NOT_NULL_ASSERT_VIOLATION",
                    "A null cannot go in %s, which is declared NOT NULL.".formatted(Columns.describe(schema, index))));
        }
        writer.setNull(index);
        return done(index);
    }

    public RowBuilder setBoolean(int index, boolean value) {
        return slot(index, type(index) == DataType.BOOLEAN, value ? 1 : 0, "setBoolean");
    }

    public RowBuilder setByte(int index, byte value) {
        return type(index) == DataType.TINYINT ? slot(index, true, value, "setByte") : setShort(index, value);
    }

    public RowBuilder setShort(int index, short value) {
        return type(index) == DataType.SMALLINT ? slot(index, true, value, "setShort") : setInt(index, value);
    }

    public RowBuilder setInt(int index, int value) {
        DataType type = type(index);
        return slot(index, type == DataType.INT || type == DataType.BIGINT, value, "setInt");
    }

    public RowBuilder setLong(int index, long value) {
        return slot(index, type(index) == DataType.BIGINT, value, "setLong");
    }

    public RowBuilder setFloat(int index, float value) {
        return type(index) == DataType.DOUBLE
                ? setDouble(index, value)
                : slot(index, types[index] == DataType.FLOAT, Float.floatToIntBits(value), "setFloat");
    }

    public RowBuilder setDouble(int index, double value) {
        return slot(index, type(index) == DataType.DOUBLE, Double.doubleToLongBits(value), "setDouble");
    }

    public RowBuilder setEpochMicros(int index, long micros) {
        return slot(index, isTimestamp(index), micros, "setEpochMicros");
    }

    public RowBuilder setEpochMillis(int index, long millis) {
        boolean fits = isTimestamp(index);
        if (millis > Long.MAX_VALUE / MICROS_PER_MILLI || millis < Long.MIN_VALUE / MICROS_PER_MILLI) {
            throw refuse(new GyreException(
                    "DATETIME_OVERFLOW",
                    "%d milliseconds are too many for %s. Is the value in a smaller unit?"
                            .formatted(millis, Columns.describe(schema, index))));
        }
        return slot(index, fits, millis * MICROS_PER_MILLI, "setEpochMillis");
    }

    public RowBuilder setInstant(int index, @Nullable Instant value) {
        return object(index, type(index) == DataType.TIMESTAMP, value, "setInstant");
    }

    public RowBuilder setLocalDate(int index, @Nullable LocalDate value) {
        return object(index, type(index) == DataType.DATE, value, "setLocalDate");
    }

    /** Rounds half up to the column's scale. */
    public RowBuilder setDecimal(int index, @Nullable BigDecimal value) {
        return object(index, type(index) instanceof DecimalType, value, "setDecimal");
    }

    public RowBuilder setString(int index, @Nullable CharSequence value) {
        require(index, type(index) == DataType.STRING, "setString");
        if (value == null) {
            return setNull(index);
        }
        try {
            writer.setSlice(index, scratch.clear().appendText(value).slice());
        } catch (GyreException e) {
            throw refuseValue(index, e);
        }
        return present(index);
    }

    public RowBuilder setBytes(int index, byte @Nullable [] value) {
        require(index, type(index) == DataType.BINARY, "setBytes");
        if (value == null) {
            return setNull(index);
        }
        try {
            writer.setSlice(
                    index, scratch.clear().append(value, 0, value.length).slice());
        } catch (GyreException e) {
            throw refuseValue(index, e);
        }
        return present(index);
    }

    /** Sets a column of any type from the Java object that {@link Row#get} gives for it, or a record for a struct. */
    public RowBuilder set(int index, @Nullable Object value) {
        DataType type = type(index);
        if (value == null) {
            return setNull(index);
        }
        try {
            Values.write(writer, index, type, value);
        } catch (GyreException e) {
            throw refuseValue(index, e);
        }
        return present(index);
    }

    private boolean isTimestamp(int index) {
        DataType type = type(index);
        return type == DataType.TIMESTAMP || type == DataType.TIMESTAMP_NTZ;
    }

    /** The first step of every setter. */
    private DataType type(int index) {
        if (built) {
            clear();
        }
        if (index < 0 || index >= types.length) {
            throw refuse(Columns.noSuchIndex(schema, index));
        }
        return types[index];
    }

    private RowBuilder slot(int index, boolean fits, long value, String setter) {
        require(index, fits, setter);
        writer.setLong(index, value);
        return present(index);
    }

    private RowBuilder object(int index, boolean fits, @Nullable Object value, String setter) {
        require(index, fits, setter);
        return set(index, value);
    }

    private void require(int index, boolean fits, String setter) {
        if (!fits) {
            throw refuse(Columns.wrongSetter(schema, index, setter));
        }
    }

    private RowBuilder present(int index) {
        if ((unset[index >>> 6] & (1L << index)) == 0) {
            writer.clearNull(index);
        }
        return done(index);
    }

    private RowBuilder done(int index) {
        unset[index >>> 6] &= ~(1L << index);
        return this;
    }

    private GyreException notSet(int index) {
        return new GyreException(
                "COLUMN_NOT_SET",
                "The row lacks %s. Set every column for every row, with setNull for a null."
                        .formatted(Columns.describe(schema, index)));
    }

    private GyreException refuseValue(int index, GyreException cause) {
        return refuse(new GyreException(
                cause.condition(), "Cannot set %s: %s".formatted(Columns.describe(schema, index), cause.reason())));
    }

    /** Drops the half-built row, so that none of its values leaks into the next. */
    private GyreException refuse(GyreException error) {
        clear();
        return error;
    }
}
