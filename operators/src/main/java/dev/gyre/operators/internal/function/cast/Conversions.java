package dev.gyre.operators.internal.function.cast;

import dev.gyre.api.DecimalType;
import dev.gyre.operators.internal.function.Closure;
import dev.gyre.operators.internal.function.NullResult;
import dev.gyre.operators.internal.function.Scratch;
import dev.gyre.operators.internal.function.Sql;
import dev.gyre.operators.internal.function.time.Micros;
import dev.gyre.operators.internal.function.time.Zone;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.Decimal;
import dev.gyre.operators.internal.row.RowWriter;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.SliceBuilder;
import dev.gyre.operators.internal.row.Value;
import dev.gyre.operators.internal.row.Values;
import java.math.RoundingMode;
import java.time.LocalDate;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** The methods that {@link Casts} builds casts from. Integers of any width come and go as longs. */
public final class Conversions {
    private static final int MICROS_SCALE = 6;

    private Conversions() {}

    public static long sameWhole(long value) {
        return value;
    }

    public static Slice sameBytes(Slice value) {
        return value;
    }

    public static long booleanToWhole(boolean value) {
        return value ? 1 : 0;
    }

    public static boolean wholeToBoolean(long value) {
        return value != 0;
    }

    public static boolean floatingToBoolean(double value) {
        return value != 0;
    }

    public static boolean decimalToBoolean(Decimal value) {
        return value.signum() != 0;
    }

    public static double wholeToDouble(long value) {
        return (double) value;
    }

    public static float wholeToFloat(long value) {
        return (float) value;
    }

    /** Also between float and double. */
    public static double sameFloating(double value) {
        return value;
    }

    public static long narrow(long value, CastTarget target, NullResult result) {
        if (!target.holds(value) && !target.lenient()) {
            throw target.overflow(value);
        }
        return target.holds(value) ? value : result.none();
    }

    public static long floatingToWhole(double value, CastTarget target, NullResult result) {
        // As in Spark, 2^63 itself passes, and becomes the largest long.
        boolean fits = value >= -0x1p63 && value <= 0x1p63 && target.holds((long) value);
        if (!fits && !target.lenient()) {
            throw target.overflow(value);
        }
        return fits ? (long) value : result.none();
    }

    public static long decimalToWhole(Decimal value, CastTarget target, NullResult result) {
        return whole(value.rescale(0, RoundingMode.DOWN), target, result);
    }

    private static long whole(Decimal value, CastTarget target, NullResult result) {
        boolean fits = value.fitsLong() && target.holds(value.low());
        if (!fits && !target.lenient()) {
            throw target.overflow(value);
        }
        return fits ? value.low() : result.none();
    }

    /** Through text where the digits are too many to divide exactly. */
    public static double decimalToDouble(Decimal value, SliceBuilder text, NumberParser parser) {
        return value.isShort() || !parser.parseDouble(value.appendTo(text).slice())
                ? value.toDouble()
                : parser.doubleValue();
    }

    public static double decimalToFloat(Decimal value, SliceBuilder text, NumberParser parser) {
        parser.parseFloat(value.appendTo(text).slice());
        return parser.doubleValue();
    }

    /** To a decimal of up to 18 digits that is known to hold the result. */
    public static long scaleUp(long unscaled, long factor) {
        return unscaled * factor;
    }

    public static @Nullable Decimal exactToDecimal(Decimal value, CastTarget target) {
        boolean fits = value.roundTo((DecimalType) target.type());
        if (!fits && !target.lenient()) {
            throw target.refuse("NUMERIC_VALUE_OUT_OF_RANGE.WITH_SUGGESTION", value);
        }
        return fits ? value : null;
    }

    /** By its shortest text, so that 0.1 stays 0.1. What is not finite becomes null. */
    public static @Nullable Decimal floatingToDecimal(
            double value, CastTarget target, SliceBuilder text, NumberParser parser, @Scratch Decimal result) {
        if (!Double.isFinite(value)) {
            return null;
        }
        boolean fits = parser.parseDecimal(NumberText.append(text, value).slice(), (DecimalType) target.type(), result)
                == NumberParser.Outcome.VALID;
        if (!fits && !target.lenient()) {
            throw target.refuse("NUMERIC_VALUE_OUT_OF_RANGE.WITH_SUGGESTION", value);
        }
        return fits ? result : null;
    }

    public static long timestampToSeconds(long micros, CastTarget target, NullResult result) {
        return narrow(Math.floorDiv(micros, Micros.PER_SECOND), target, result);
    }

    public static double timestampToFloating(long micros) {
        return (double) micros / Micros.PER_SECOND;
    }

    /** Stops at the ends of time, as in Spark. */
    public static long wholeToTimestamp(long seconds) {
        return TimeUnit.SECONDS.toMicros(seconds);
    }

    public static long floatingToTimestamp(double seconds, CastTarget target, NullResult result) {
        if (!Double.isFinite(seconds) && !target.lenient()) {
            throw target.refuse("CAST_INVALID_INPUT", seconds);
        }
        return floatingToWhole(seconds * Micros.PER_SECOND, target, result);
    }

    public static long decimalToTimestamp(Decimal seconds, CastTarget target, NullResult result) {
        return decimalToWhole(seconds.movePointRight(MICROS_SCALE), target, result);
    }

    public static long instantToDate(long micros, Zone zone) {
        return zone.date(micros);
    }

    public static long dateToInstant(int date, Zone zone, CastTarget target, NullResult result) {
        try {
            return zone.startOfDay(date);
        } catch (ArithmeticException e) {
            return outOfTime(LocalDate.ofEpochDay(date), target, result);
        }
    }

    public static long instantToLocal(long micros, Zone zone, CastTarget target, NullResult result) {
        try {
            return zone.toLocal(micros);
        } catch (ArithmeticException e) {
            return outOfTime(Values.instant(micros), target, result);
        }
    }

    public static long localToInstant(long micros, Zone zone, CastTarget target, NullResult result) {
        try {
            return zone.toInstant(micros);
        } catch (ArithmeticException e) {
            return outOfTime(Values.instant(micros), target, result);
        }
    }

    private static long outOfTime(Object value, CastTarget target, NullResult result) {
        if (!target.lenient()) {
            throw target.overflow(value);
        }
        return result.none();
    }

    /** Drops what is finer than the unit. */
    public static long truncateInterval(long interval, long unit) {
        return interval - interval % unit;
    }

    public static long intervalToWhole(long interval, long unit, CastTarget target, NullResult result) {
        return narrow(interval / unit, target, result);
    }

    /** Only seconds keep their fraction. */
    public static @Nullable Decimal intervalToDecimal(
            long interval, long unit, CastTarget target, @Scratch Decimal result) {
        return exactToDecimal(
                unit == Micros.PER_SECOND ? result.set(interval, MICROS_SCALE) : result.set(interval / unit, 0),
                target);
    }

    public static long exactToInterval(Decimal units, Decimal unit, CastTarget target, NullResult result) {
        return whole(units.multiply(unit).rescale(0, RoundingMode.HALF_UP), target, result);
    }

    public static Slice toText(Value value, @Scratch("$0") TextWriter writer, SliceBuilder out) {
        return writer.append(value, out).slice();
    }

    public static Value fromText(Slice text, CastTarget target, @Scratch TextReader reader, @Scratch Value result) {
        if (reader.read(text, result)) {
            return result;
        }
        if (!target.lenient()) {
            throw target.refuse(reader.condition(), text);
        }
        return result.setNull();
    }

    /** The closures convert the array of keys and the array of values. */
    public static Slice convertMap(@Sql("ANY") BinaryRow map, Closure keys, Closure values, RowWriter out) {
        keys.parameter(0).read(map, 0);
        keys.call().write(out, 0);
        values.parameter(0).read(map, 1);
        values.call().write(out, 1);
        return out.slice();
    }
}
