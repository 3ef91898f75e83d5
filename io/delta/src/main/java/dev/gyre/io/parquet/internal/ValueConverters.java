package dev.gyre.io.parquet.internal;

import dev.gyre.api.DataType;
import dev.gyre.api.DayTimeIntervalType;
import dev.gyre.api.DecimalType;
import dev.gyre.api.GyreException;
import dev.gyre.api.YearMonthIntervalType;
import dev.gyre.operators.internal.function.time.Micros;
import dev.gyre.operators.internal.row.Decimal;
import dev.gyre.operators.internal.row.Layout;
import dev.gyre.operators.internal.row.Slice;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import org.agrona.concurrent.UnsafeBuffer;
import org.apache.parquet.io.api.Binary;
import org.apache.parquet.io.api.PrimitiveConverter;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.PrimitiveType;
import org.jspecify.annotations.Nullable;

/** Converts the single values of one file to their column's type, or to a wider one that loses nothing. */
public final class ValueConverters {
    private static final List<DataType> INTEGERS =
            List.of(DataType.TINYINT, DataType.SMALLINT, DataType.INT, DataType.BIGINT);
    private static final long JULIAN_DAY_OF_1970 = 2_440_588;
    private static final long NANOS_PER_MICRO = 1_000;
    private static final long FIRST_GREGORIAN_DAY = LocalDate.of(1582, 10, 15).toEpochDay();
    private static final long MICROS_OF_1900 = LocalDate.of(1900, 1, 1).toEpochDay() * Micros.PER_DAY;

    private final boolean oldCalendar;
    private final boolean oldInt96Calendar;

    /** The footer tells whether Spark counted early days by the Julian calendar, as it did before 3.0 and 3.1. */
    ValueConverters(Map<String, String> footer) {
        String spark = footer.get("org.apache.spark.version");
        oldCalendar =
                footer.containsKey("org.apache.spark.legacyDateTime") || (spark != null && spark.matches("[12]\\..*"));
        oldInt96Calendar = footer.containsKey("org.apache.spark.legacyINT96")
                || (spark != null && spark.matches("([12]|3\\.0)\\..*"));
    }

    /** Whether both are whole numbers, and the second holds all of the first. Their slots are then alike. */
    public static boolean widensAsInteger(DataType from, DataType to) {
        return INTEGERS.contains(from) && INTEGERS.indexOf(from) <= INTEGERS.indexOf(to);
    }

    /** Null if the column cannot be read as that type. */
    @Nullable
    PrimitiveConverter of(PrimitiveType column, DataType wanted, Target target) {
        DataType stored = ParquetTypes.valueType(column);
        boolean unsigned =
                column.getLogicalTypeAnnotation() instanceof IntLogicalTypeAnnotation integer && !integer.isSigned();
        if (stored == DataType.VOID) {
            return new Slots(target, false);
        } else if (wanted instanceof DecimalType decimal) {
            if (stored instanceof DecimalType from) {
                return from.scale() <= decimal.scale() ? new Decimals(target, from.scale(), decimal, unsigned) : null;
            }
            return INTEGERS.contains(stored) ? new Decimals(target, 0, decimal, unsigned) : null;
        } else if (isTimestamp(wanted) && isTimestamp(stored)) {
            return column.getLogicalTypeAnnotation() instanceof TimestampLogicalTypeAnnotation timestamp
                    ? timestamps(timestamp, target)
                    : int96(target);
        } else if (stored == DataType.DATE && (wanted == DataType.DATE || wanted == DataType.TIMESTAMP_NTZ)) {
            long factor = wanted == DataType.DATE ? 1 : Micros.PER_DAY;
            return new Times(target, oldCalendar ? FIRST_GREGORIAN_DAY * factor : Long.MIN_VALUE, factor, 1);
        } else if (isBytes(wanted) && isBytes(stored)) {
            return bytes(target);
        } else if (wanted == DataType.DOUBLE && (stored == DataType.FLOAT || widensAsInteger(stored, DataType.INT))) {
            return doubles(target);
        }
        boolean sameSlot = stored.equals(wanted)
                || widensAsInteger(stored, wanted)
                || (stored == DataType.BOOLEAN && wanted == DataType.VOID)
                || (stored == DataType.INT && wanted instanceof YearMonthIntervalType)
                || (stored == DataType.BIGINT && wanted instanceof DayTimeIntervalType);
        return sameSlot ? new Slots(target, unsigned) : null;
    }

    private static boolean isTimestamp(DataType type) {
        return type == DataType.TIMESTAMP || type == DataType.TIMESTAMP_NTZ;
    }

    private static boolean isBytes(DataType type) {
        return type == DataType.STRING || type == DataType.BINARY;
    }

    private PrimitiveConverter timestamps(TimestampLogicalTypeAnnotation type, Target target) {
        long earliest = oldCalendar && type.isAdjustedToUTC() ? MICROS_OF_1900 : Long.MIN_VALUE;
        return switch (type.getUnit()) {
            case MILLIS -> new Times(target, earliest, Micros.PER_MILLI, 1);
            case MICROS -> new Times(target, earliest, 1, 1);
            case NANOS -> new Times(target, earliest, 1, NANOS_PER_MICRO);
        };
    }

    /** Eight bytes of nanoseconds in the day and four of the Julian day. A count of nanoseconds would end in 2262. */
    private PrimitiveConverter int96(Target target) {
        Times micros = new Times(target, oldInt96Calendar ? MICROS_OF_1900 : Long.MIN_VALUE, 1, 1);
        return new PrimitiveConverter() {
            @Override
            public void addBinary(Binary value) {
                ByteBuffer bytes = value.toByteBuffer().order(ByteOrder.LITTLE_ENDIAN);
                long microsOfDay = bytes.getLong() / NANOS_PER_MICRO;
                micros.addLong((bytes.getInt() - JULIAN_DAY_OF_1970) * Micros.PER_DAY + microsOfDay);
            }
        };
    }

    private static PrimitiveConverter bytes(Target target) {
        UnsafeBuffer buffer = new UnsafeBuffer();
        Slice slice = new Slice();
        return new PrimitiveConverter() {
            @Override
            public void addBinary(Binary value) {
                ByteBuffer bytes = value.toByteBuffer();
                buffer.wrap(bytes, bytes.position(), bytes.remaining());
                target.setSlice(slice.wrap(buffer));
            }
        };
    }

    private static PrimitiveConverter doubles(Target target) {
        return new PrimitiveConverter() {
            @Override
            public void addInt(int value) {
                target.setLong(Double.doubleToRawLongBits(value));
            }

            @Override
            public void addFloat(float value) {
                target.setLong(Double.doubleToRawLongBits(value));
            }
        };
    }

    private static final class Slots extends PrimitiveConverter {
        private final Target target;
        private final boolean unsigned;

        Slots(Target target, boolean unsigned) {
            this.target = target;
            this.unsigned = unsigned;
        }

        @Override
        public void addBoolean(boolean value) {
            target.setLong(value ? 1 : 0);
        }

        @Override
        public void addInt(int value) {
            target.setLong(unsigned ? Integer.toUnsignedLong(value) : value);
        }

        @Override
        public void addLong(long value) {
            target.setLong(value);
        }

        @Override
        public void addFloat(float value) {
            target.setLong(Float.floatToRawIntBits(value));
        }

        @Override
        public void addDouble(double value) {
            target.setLong(Double.doubleToRawLongBits(value));
        }
    }

    private static final class Times extends PrimitiveConverter {
        private final Target target;
        private final long earliest;
        private final long factor;
        private final long divisor;

        Times(Target target, long earliest, long factor, long divisor) {
            this.target = target;
            this.earliest = earliest;
            this.factor = factor;
            this.divisor = divisor;
        }

        @Override
        public void addInt(int value) {
            addLong(value);
        }

        @Override
        public void addLong(long value) {
            long time = (divisor == 1 ? value : Math.floorDiv(value, divisor)) * factor;
            if (Math.multiplyHigh(value, factor) != time >> (Long.SIZE - 1)) {
                target.fail(new GyreException("DATETIME_OVERFLOW", "A time lies beyond the range of a timestamp."));
            } else if (time < earliest) {
                target.fail(
                        new GyreException(
                                "INCONSISTENT_BEHAVIOR_CROSS_VERSION.READ_ANCIENT_DATETIME",
                                "A date before 1582-10-15 or a time before 1900 is in Spark 2's calendar. Write the file again with a newer Spark."));
            } else {
                target.setLong(time);
            }
        }
    }

    private static final class Decimals extends PrimitiveConverter {
        private final Target target;
        private final int scale;
        private final DecimalType type;
        private final boolean unsigned;
        private final Decimal decimal = new Decimal();

        Decimals(Target target, int scale, DecimalType type, boolean unsigned) {
            this.target = target;
            this.scale = scale;
            this.type = type;
            this.unsigned = unsigned;
        }

        @Override
        public void addInt(int value) {
            addLong(unsigned ? Integer.toUnsignedLong(value) : value);
        }

        @Override
        public void addLong(long value) {
            add(unsigned ? 0 : value >> (Long.SIZE - 1), value);
        }

        /** Big-endian two's complement, of any length. */
        @Override
        public void addBinary(Binary value) {
            ByteBuffer bytes = value.toByteBuffer();
            long high = bytes.hasRemaining() && bytes.get(bytes.position()) < 0 ? -1 : 0;
            long low = high;
            while (bytes.hasRemaining()) {
                high = (high << Byte.SIZE) | (low >>> (Long.SIZE - Byte.SIZE));
                low = (low << Byte.SIZE) | (bytes.get() & 0xFF);
            }
            add(high, low);
        }

        private void add(long high, long low) {
            if (!decimal.set(high, low, scale).roundTo(type)) {
                target.fail(new GyreException(
                        "NUMERIC_VALUE_OUT_OF_RANGE",
                        "A number does not fit %s. Declare a wider type.".formatted(type.sql())));
            } else if (type.precision() <= Layout.MAX_LONG_DIGITS) {
                target.setLong(decimal.low());
            } else {
                target.setSlice(decimal.toSlice());
            }
        }
    }
}
