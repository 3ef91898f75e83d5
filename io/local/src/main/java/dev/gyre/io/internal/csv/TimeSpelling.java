package dev.gyre.io.internal.csv;

import dev.gyre.operators.internal.function.text.Digits;
import dev.gyre.operators.internal.row.Slice;
import java.time.Month;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads dates and times in their usual spellings. ISO 8601 is passed on as it is; the others allocate. Unlike a cast, it
 * wants a whole date with a year of four digits, so that a spreadsheet's day number is never taken for a year.
 */
final class TimeSpelling {
    private static final String TIME =
            "(?:(?:T|,? +)(?<hour>\\d\\d?)(?<minutes>:\\d\\d(?::\\d\\d(?:[.,]\\d+)?)?)(?: ?(?<half>[AP])M)?(?<zone> ?(?:Z|UTC|GMT|[-+]\\d\\d(?::?\\d\\d)?))?)?";
    private static final String NAME = "(?<month>[a-z]{3,9})\\.?";
    private static final String DAY = "(?<day>\\d\\d?)(?:st|nd|rd|th|\\.)?";
    private static final List<Pattern> SPELLINGS = Stream.of(
                    "(?<year>\\d{4})[-/.](?<month>\\d\\d?)[-/.](?<day>\\d\\d?)",
                    "(?<day>\\d\\d?)\\.(?<month>\\d\\d?)\\.(?<year>\\d{4})",
                    DAY + "[- ]" + NAME + "[-, ]+(?<year>\\d{4})",
                    NAME + " " + DAY + ",? (?<year>\\d{4})")
            .map(date -> Pattern.compile(date + TIME, Pattern.CASE_INSENSITIVE))
            .toList();
    private static final Pattern EITHER_ORDER = Pattern.compile(
            "(?<first>\\d\\d?)(?<mark>[-/])(?<second>\\d\\d?)\\k<mark>(?<year>\\d{4})" + TIME,
            Pattern.CASE_INSENSITIVE);
    private static final int ISO_DATE_BYTES = 10;
    private static final int ISO_MINUTE_BYTES = 16;
    private static final int ISO_SECOND_BYTES = 19;
    private static final int MAX_BYTES = 80;
    private static final int MONTHS = 12;
    private static final int HOURS_ON_THE_CLOCK = 12;

    private boolean ambiguous;

    boolean wasAmbiguous() {
        return ambiguous;
    }

    @Nullable
    Slice standardize(Slice text) {
        ambiguous = false;
        if (isIso(text)) {
            return text;
        }
        if (text.length() > MAX_BYTES) {
            return null;
        }
        String value = text.toString();
        for (Pattern spelling : SPELLINGS) {
            Matcher parts = spelling.matcher(value);
            if (parts.matches()) {
                return iso(parts, month(parts.group("month")), Integer.parseInt(parts.group("day")));
            }
        }
        Matcher parts = EITHER_ORDER.matcher(value);
        if (!parts.matches()) {
            return null;
        }
        int first = Integer.parseInt(parts.group("first"));
        int second = Integer.parseInt(parts.group("second"));
        ambiguous = first != second && first <= MONTHS && second <= MONTHS;
        return ambiguous ? null : iso(parts, Math.min(first, second), Math.max(first, second));
    }

    /** Whether a cast reads the text rightly: it has no zone after bare minutes, no decimal comma, and no AM or PM. */
    private static boolean isIso(Slice text) {
        int length = text.length();
        return length >= ISO_DATE_BYTES
                && Digits.end(text, 0, length) == 4
                && text.byteAt(4) == '-'
                && text.byteAt(7) == '-'
                && (length == ISO_DATE_BYTES
                        || (length > ISO_DATE_BYTES + 3
                                && text.byteAt(ISO_DATE_BYTES + 3) == ':'
                                && (length == ISO_MINUTE_BYTES
                                        || (length > ISO_MINUTE_BYTES && text.byteAt(ISO_MINUTE_BYTES) == ':'))
                                && (text.byteAt(length - 1) | 0x20) != 'm'
                                && (length <= ISO_SECOND_BYTES || text.byteAt(ISO_SECOND_BYTES) != ',')));
    }

    /** A month by its number or its English name, or 0. */
    private static int month(String text) {
        if (Digits.isDigit(text.charAt(0))) {
            return Integer.parseInt(text);
        }
        String start = text.toUpperCase(Locale.ROOT);
        return Stream.of(Month.values())
                .filter(month -> month.name().startsWith(start))
                .mapToInt(Month::getValue)
                .findFirst()
                .orElse(0);
    }

    private static @Nullable Slice iso(Matcher parts, int month, int day) {
        String date = parts.group("year") + "-" + month + "-" + day;
        if (parts.group("hour") == null) {
            return Slice.of(date);
        }
        int hour = Integer.parseInt(parts.group("hour"));
        String half = parts.group("half");
        if (half != null) {
            if (hour < 1 || hour > HOURS_ON_THE_CLOCK) {
                return null;
            }
            hour = hour % HOURS_ON_THE_CLOCK + (half.equalsIgnoreCase("P") ? HOURS_ON_THE_CLOCK : 0);
        }
        String minutes = parts.group("minutes").replace(',', '.');
        String zone =
                Objects.requireNonNullElse(parts.group("zone"), "").strip().toUpperCase(Locale.ROOT);
        return Slice.of(date + " " + hour + minutes + (minutes.length() == ":mm".length() ? ":00" : "") + zone);
    }

    /** The pattern of a value that is ambiguous, for one of its two meanings. */
    static String pattern(String value, boolean dayFirst) {
        Matcher parts = EITHER_ORDER.matcher(value);
        if (!parts.matches()) {
            throw new IllegalArgumentException(value + " has no day and month in either order.");
        }
        String mark = parts.group("mark");
        String date = (dayFirst ? "d" + mark + "M" : "M" + mark + "d") + mark + "yyyy";
        if (parts.group("hour") == null) {
            return date;
        }
        boolean halves = parts.group("half") != null;
        int length = parts.group("minutes").length();
        return date
                + value.substring(parts.end("year"), parts.start("hour")).replace("T", "''T''")
                + (halves ? "h:mm" : "H:mm")
                + (length > ":mm".length() ? ":ss" : "")
                + (length > ":mm:ss".length() ? ".SSSSSS" : "")
                + (halves ? " a" : "")
                + (parts.group("zone") == null ? "" : "XXX");
    }
}
