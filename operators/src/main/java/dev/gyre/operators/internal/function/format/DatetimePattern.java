package dev.gyre.operators.internal.function.format;

import dev.gyre.operators.internal.function.time.TimeText;
import dev.gyre.operators.internal.function.time.Zone;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.SliceBuilder;

/**
 * One of Spark's datetime patterns, such as {@code yyyy-MM-dd'T'HH:mm:ss[.SSS][XXX]}, compiled to read and write UTF-8
 * in place. Only the letters that name a zone in words ({@code V z v O ZZZZ}) and {@code B} allocate. Owned by one
 * thread.
 */
public final class DatetimePattern {
    private final PatternElement elements;
    private final Moment moment = new Moment();
    private final ParsedFields parsed = new ParsedFields();

    private DatetimePattern(PatternElement elements) {
        this.elements = elements;
    }

    public static DatetimePattern forFormatting(String pattern) {
        return new DatetimePattern(PatternCompiler.compile(pattern, false));
    }

    /** As in Spark, a pattern that is read with cannot hold days of the week or quarters. */
    public static DatetimePattern forParsing(String pattern) {
        return new DatetimePattern(PatternCompiler.compile(pattern, true));
    }

    /** For a {@code TIMESTAMP_NTZ}, the zone is UTC. */
    public SliceBuilder appendTimestamp(SliceBuilder out, long instant, Zone zone) {
        elements.format(moment.set(instant, zone), out);
        return out;
    }

    public SliceBuilder appendDate(SliceBuilder out, int date) {
        elements.format(moment.setMidnight(date), out);
        return out;
    }

    /** An instant, or {@link TimeText#FAILED}. Text without a zone of its own is read in the given one. */
    public long parseTimestamp(Slice text, Zone zone) {
        return parse(text) ? parsed.instant(zone) : TimeText.FAILED;
    }

    /** A {@code TIMESTAMP_NTZ}, or {@link TimeText#FAILED}. A zone in the text is ignored. */
    public long parseLocalTimestamp(Slice text) {
        return parse(text) ? parsed.local() : TimeText.FAILED;
    }

    /** Days since 1970, which fit an {@code int}, or {@link TimeText#FAILED}. A time in the text is ignored. */
    public long parseDate(Slice text) {
        return parse(text) ? parsed.date() : TimeText.FAILED;
    }

    private boolean parse(Slice text) {
        return elements.parse(text, 0, parsed.clear()) == text.length();
    }
}
