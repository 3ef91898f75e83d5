package dev.gyre.operators.internal.function.time;

import dev.gyre.api.DataType;
import dev.gyre.api.DayTimeIntervalType;
import dev.gyre.api.DecimalType;
import dev.gyre.api.GyreException;
import dev.gyre.api.YearMonthIntervalType;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Expressions;
import dev.gyre.operators.internal.expression.Literal;
import dev.gyre.operators.internal.expression.Types;
import dev.gyre.operators.internal.function.Invocation;
import dev.gyre.operators.internal.function.Rule;
import dev.gyre.operators.internal.row.Slice;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code extract}, which picks its function by the name of a field. */
public final class Extraction {
    private static final DataType SECONDS = new DecimalType(8, TimeText.FRACTION_DIGITS);

    private Extraction() {}

    @Rule(
            name = "extract",
            aliases = {"date_part", "datepart"},
            arguments = "field, source",
            doc =
                    "A field of a date, timestamp or interval: YEAR, YEAROFWEEK, QUARTER, MONTH, WEEK, DAY, DOW, DOW_ISO, DOY, HOUR, "
                            + "MINUTE, or SECOND with its fraction. Also `extract(field FROM source)`.")
    public static Expression extract(Invocation call) {
        call.requireCount(2);
        if (!Expressions.isConstant(call.argument(0))) {
            throw new GyreException(
                    "NON_FOLDABLE_ARGUMENT",
                    "The field of %s must be a constant, such as 'YEAR'.".formatted(call.sql()));
        }
        if (!(call.constant(0, DataType.STRING).value() instanceof String name)) {
            return new Literal(null, DataType.DOUBLE);
        }
        String field = canonical(name.toUpperCase(Locale.ROOT));
        Expression result = Types.isInterval(call.type(1)) ? ofInterval(call, field) : ofDatetime(call, field);
        if (result == null) {
            throw new GyreException(
                    "INVALID_EXTRACT_FIELD",
                    "Cannot extract '%s' from %s, which is %s."
                            .formatted(
                                    name, call.argument(1).sql(), call.type(1).sql()));
        }
        return result;
    }

    private static String canonical(String name) {
        return switch (name) {
            case "Y", "YEARS", "YR", "YRS" -> "YEAR";
            case "QTR" -> "QUARTER";
            case "MON", "MONS", "MONTHS" -> "MONTH";
            case "W", "WEEKS" -> "WEEK";
            case "D", "DAYS" -> "DAY";
            case "DOW" -> "DAYOFWEEK";
            case "DOW_ISO" -> "DAYOFWEEK_ISO";
            case "H", "HOURS", "HR", "HRS" -> "HOUR";
            case "M", "MIN", "MINS", "MINUTES" -> "MINUTE";
            case "S", "SEC", "SECONDS", "SECS" -> "SECOND";
            default -> name;
        };
    }

    private static @Nullable Expression ofDatetime(Invocation call, String field) {
        Expression source = call.argument(1);
        return switch (field) {
            case "YEAR", "QUARTER", "MONTH", "DAY", "DAYOFWEEK", "HOUR", "MINUTE" ->
                call.resolve(field.toLowerCase(Locale.ROOT), source);
            case "WEEK" -> call.resolve("weekofyear", source);
            case "DOY" -> call.resolve("dayofyear", source);
            case "DAYOFWEEK_ISO" -> call.resolve("+", call.resolve("weekday", source), Literal.of(1));
            case "YEAROFWEEK" -> bind(call, "yearOfWeek", DataType.INT, call.coerce(1, DataType.DATE));
            case "SECOND" ->
                bind(
                        call,
                        "secondsOfTime",
                        SECONDS,
                        Types.isTimestamp(source.type()) ? source : call.coerce(1, DataType.TIMESTAMP));
            default -> null;
        };
    }

    private static @Nullable Expression ofInterval(Invocation call, String field) {
        Stream<? extends Enum<?>> units = call.type(1) instanceof DayTimeIntervalType type
                ? EnumSet.range(type.start(), type.end()).stream()
                : Stream.of(
                        ((YearMonthIntervalType) call.type(1)).start(), ((YearMonthIntervalType) call.type(1)).end());
        if (units.noneMatch(unit -> unit.name().equals(field))) {
            return null;
        }
        Expression source = call.argument(1);
        return switch (field) {
            case "YEAR" -> bind(call, "years", DataType.INT, source);
            case "MONTH" -> bind(call, "months", DataType.TINYINT, source);
            case "DAY" -> bind(call, "days", DataType.INT, source);
            case "HOUR" -> bind(call, "hours", DataType.TINYINT, source);
            case "MINUTE" -> bind(call, "minutes", DataType.TINYINT, source);
            default -> bind(call, "seconds", SECONDS, source);
        };
    }

    /** The field stays an argument, so that the call reads as it was written. */
    private static Expression bind(Invocation call, String method, DataType type, Expression source) {
        return call.bind(Extraction.class, method, type, List.of(call.coerce(0, DataType.STRING), source));
    }

    public static int yearOfWeek(Slice field, int date) {
        return Dates.yearOfWeek(date);
    }

    public static long secondsOfTime(Slice field, long time, WallClock clock) {
        return clock.zone().timeOfDay(time) % Micros.PER_MINUTE;
    }

    public static int years(Slice field, int months) {
        return months / Dates.MONTHS_PER_YEAR;
    }

    public static byte months(Slice field, int months) {
        return (byte) (months % Dates.MONTHS_PER_YEAR);
    }

    public static int days(Slice field, long micros) {
        return (int) (micros / Micros.PER_DAY);
    }

    public static byte hours(Slice field, long micros) {
        return (byte) (micros % Micros.PER_DAY / Micros.PER_HOUR);
    }

    public static byte minutes(Slice field, long micros) {
        return (byte) (micros % Micros.PER_HOUR / Micros.PER_MINUTE);
    }

    public static long seconds(Slice field, long micros) {
        return micros % Micros.PER_MINUTE;
    }
}
