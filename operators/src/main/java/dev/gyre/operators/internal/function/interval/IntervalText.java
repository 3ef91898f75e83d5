package dev.gyre.operators.internal.function.interval;

import dev.gyre.api.DataType;
import dev.gyre.api.DayTimeIntervalType;
import dev.gyre.api.DayTimeIntervalType.Unit;
import dev.gyre.api.GyreException;
import dev.gyre.api.YearMonthIntervalType;
import dev.gyre.operators.internal.DataException;
import dev.gyre.operators.internal.function.text.Digits;
import dev.gyre.operators.internal.function.time.Dates;
import dev.gyre.operators.internal.function.time.Micros;
import dev.gyre.operators.internal.function.time.TimeText;
import dev.gyre.operators.internal.row.SliceBuilder;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.EnumSet;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The standard text of intervals, as {@code CAST} reads and writes it: {@code INTERVAL '1 02:03' DAY TO MINUTE}, or
 * when reading only the part in quotes. Writing allocates nothing.
 */
public final class IntervalText {
    private static final Pattern QUOTED =
            Pattern.compile("(?i)(?:INTERVAL\\s*)?([+-]?)\\s*'([^']*)'\\s*([a-z]+)(?:\\s+TO\\s+([a-z]+))?");
    private static final Pattern SIGNED = Pattern.compile("([+-]?)(.*)", Pattern.DOTALL);
    private static final Pattern YEARS_AND_MONTHS = Pattern.compile("(\\d+)-(\\d+)");
    private static final Pattern WHOLE = Pattern.compile("\\d+");
    private static final Map<DayTimeIntervalType, Pattern> DAY_TIME_FIELDS = new ConcurrentHashMap<>();

    private IntervalText() {}

    /** Gives microseconds. */
    public static long parse(String text, DayTimeIntervalType type) {
        Matcher signed = signedFields(text, type);
        Matcher fields = DAY_TIME_FIELDS
                .computeIfAbsent(type, IntervalText::fieldsPattern)
                .matcher(signed.group(2));
        if (!fields.matches()) {
            throw unmatched("UNMATCHED_FORMAT_STRING_WITH_NOTICE", text, type, append(example(), 0L, type));
        }
        BigDecimal micros = BigDecimal.ZERO;
        int group = 1;
        for (Unit unit : EnumSet.range(type.start(), type.end())) {
            BigDecimal value = new BigDecimal(fields.group(group++));
            if (unit != type.start() && value.intValue() >= perLargerUnit(unit)) {
                throw outOfRange(text, "Its %s must be below %d.".formatted(unit, perLargerUnit(unit)));
            }
            micros = micros.add(value.multiply(BigDecimal.valueOf(Micros.per(unit))));
        }
        BigInteger whole = (signed.group(1).equals("-") ? micros.negate() : micros).toBigInteger();
        if (whole.bitLength() >= Long.SIZE) {
            throw outOfRange(text, "It is too long.");
        }
        return whole.longValue();
    }

    /** Gives months. */
    public static int parse(String text, YearMonthIntervalType type) {
        Matcher signed = signedFields(text, type);
        boolean hasBoth = type.start() != type.end();
        Matcher fields = (hasBoth ? YEARS_AND_MONTHS : WHOLE).matcher(signed.group(2));
        if (!fields.matches()) {
            throw unmatched("UNMATCHED_FORMAT_STRING", text, type, append(example(), 0, type));
        }
        try {
            long months = hasBoth ? Integer.parseInt(fields.group(2)) : 0;
            if (months >= Dates.MONTHS_PER_YEAR) {
                throw outOfRange(text, "Its MONTH must be below 12.");
            }
            long first = Long.parseLong(fields.group(hasBoth ? 1 : 0));
            months = Math.addExact(months, Math.multiplyExact(first, monthsPer(type.start())));
            return Math.toIntExact(signed.group(1).equals("-") ? -months : months);
        } catch (ArithmeticException | NumberFormatException e) {
            throw outOfRange(text, "It is too long.");
        }
    }

    /** Reads any literal with a quoted value and its units after it. */
    public static UnitList parseQuoted(String text) {
        Matcher quoted = QUOTED.matcher(text.strip());
        if (!quoted.matches()) {
            throw UnitList.invalid("UNMATCHED_FORMAT_STRING", "The units must follow the quotes, or go without them.");
        }
        String value = withSign(quoted.group(1), quoted.group(2));
        if (quoted.group(4) == null) {
            return UnitList.parse(value + " " + quoted.group(3));
        }
        DataType type = rangeType(quoted.group(3), quoted.group(4));
        return type instanceof DayTimeIntervalType dayTime
                ? new UnitList(0, parse(value, dayTime), Set.of())
                : new UnitList(parse(value, (YearMonthIntervalType) type), 0, Set.of());
    }

    /** The type of {@code from TO to}. */
    static DataType rangeType(String from, String to) {
        String range = (from + " TO " + to).toUpperCase(Locale.ROOT);
        if (range.equals("YEAR TO MONTH")) {
            return YearMonthIntervalType.YEAR_TO_MONTH;
        }
        for (Unit start : Unit.values()) {
            for (Unit end : Unit.values()) {
                if (start.compareTo(end) < 0 && range.equals(start + " TO " + end)) {
                    return new DayTimeIntervalType(start, end);
                }
            }
        }
        throw UnitList.invalid(
                "UNSUPPORTED_FROM_TO_EXPRESSION",
                "There is no interval %s. Use YEAR TO MONTH, or two of DAY, HOUR, MINUTE and SECOND, the larger first."
                        .formatted(range));
    }

    /** Merges the sign before the quotes with the one inside them. */
    static String withSign(String outerSign, String value) {
        if (!outerSign.equals("-")) {
            return value;
        }
        String stripped = value.strip();
        return stripped.startsWith("-") ? stripped.substring(1) : "-" + stripped.replaceFirst("^\\+", "");
    }

    /** Matches the sign and the fields, having taken off the words around them if they name this type. */
    private static Matcher signedFields(String text, DataType type) {
        String value = text.strip();
        Matcher quoted = QUOTED.matcher(value);
        if (quoted.matches()) {
            String units = quoted.group(3) + (quoted.group(4) == null ? "" : " TO " + quoted.group(4));
            if (type.sql().equalsIgnoreCase("INTERVAL " + units)) {
                value = withSign(quoted.group(1), quoted.group(2));
            }
        }
        Matcher signed = SIGNED.matcher(value);
        if (!signed.matches()) {
            throw new IllegalStateException("Any text matches " + SIGNED);
        }
        return signed;
    }

    private static Pattern fieldsPattern(DayTimeIntervalType type) {
        StringBuilder regex = new StringBuilder();
        for (Unit unit : EnumSet.range(type.start(), type.end())) {
            regex.append(unit == type.start() ? "(\\d{1,13}" : separatorBefore(unit) + "(\\d{1,2}");
            regex.append(unit == Unit.SECOND ? "(?:\\.\\d{1,9})?)" : ")");
        }
        return Pattern.compile(regex.toString());
    }

    public static SliceBuilder append(SliceBuilder out, long micros, DayTimeIntervalType type) {
        out.appendText(micros < 0 ? "INTERVAL '-" : "INTERVAL '");
        Digits.append(out, micros / Micros.per(type.start()), type.start() == Unit.DAY ? 1 : 2);
        appendInnerField(out, micros, Unit.HOUR, type);
        appendInnerField(out, micros, Unit.MINUTE, type);
        appendInnerField(out, micros, Unit.SECOND, type);
        if (type.end() == Unit.SECOND) {
            Digits.appendFraction(out, micros % Micros.PER_SECOND, TimeText.FRACTION_DIGITS);
        }
        return appendUnits(out, type.start(), type.end());
    }

    public static SliceBuilder append(SliceBuilder out, int months, YearMonthIntervalType type) {
        out.appendText(months < 0 ? "INTERVAL '-" : "INTERVAL '");
        Digits.append(out, months / monthsPer(type.start()), 1);
        if (type.start() != type.end()) {
            Digits.append(out.appendByte('-'), months % Dates.MONTHS_PER_YEAR, 1);
        }
        return appendUnits(out, type.start(), type.end());
    }

    private static void appendInnerField(SliceBuilder out, long micros, Unit unit, DayTimeIntervalType type) {
        if (type.start().compareTo(unit) < 0 && unit.compareTo(type.end()) <= 0) {
            Digits.append(out.appendByte(separatorBefore(unit)), micros / Micros.per(unit) % perLargerUnit(unit), 2);
        }
    }

    private static SliceBuilder appendUnits(SliceBuilder out, Enum<?> start, Enum<?> end) {
        out.appendText("' ").appendText(start.name());
        return start == end ? out : out.appendText(" TO ").appendText(end.name());
    }

    private static char separatorBefore(Unit unit) {
        return unit == Unit.HOUR ? ' ' : ':';
    }

    private static int perLargerUnit(Unit unit) {
        return unit == Unit.HOUR ? 24 : 60;
    }

    private static int monthsPer(YearMonthIntervalType.Unit unit) {
        return unit == YearMonthIntervalType.Unit.YEAR ? Dates.MONTHS_PER_YEAR : 1;
    }

    private static SliceBuilder example() {
        return new SliceBuilder(Short.MAX_VALUE);
    }

    private static GyreException unmatched(String kind, String text, DataType type, SliceBuilder example) {
        return DataException.about(
                "INVALID_INTERVAL_FORMAT." + kind,
                "{} is not an %s. Write it like %s.".formatted(type.sql(), example.slice()),
                text);
    }

    private static GyreException outOfRange(String text, String why) {
        return DataException.about(
                "INVALID_INTERVAL_FORMAT.INTERVAL_PARSING", "Cannot read {} as an interval. " + why, text);
    }
}
