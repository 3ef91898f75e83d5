package dev.gyre.operators.internal.function.time;

import dev.gyre.api.DataType;
import dev.gyre.operators.internal.function.CallSite;
import java.util.stream.IntStream;

/**
 * The zone in which one call reads its timestamps: the session's, or UTC for a {@code TIMESTAMP_NTZ}, which already is
 * a reading of the wall clock. So one method serves both types.
 */
public final class WallClock {
    public static final WallClock UTC = new WallClock(Zone.UTC);

    private final Zone zone;

    private WallClock(Zone zone) {
        this.zone = zone;
    }

    public WallClock(CallSite site) {
        this(hasLocalTimestamp(site) ? Zone.UTC : Zone.of(site.settings().zone()));
    }

    private static boolean hasLocalTimestamp(CallSite site) {
        return IntStream.range(0, site.size()).anyMatch(i -> site.type(i) == DataType.TIMESTAMP_NTZ);
    }

    public Zone zone() {
        return zone;
    }

    /** The same time of day in another month. */
    public long plusMonths(long instant, long months) {
        if (months != (int) months) {
            throw Micros.overflow();
        }
        return onDate(instant, Dates.plusMonths(zone.date(instant), months));
    }

    /** Whole days keep the time of day, however long they are; the rest is added as time that passes. */
    public long plusLength(long instant, long micros) {
        long days = micros / Micros.PER_DAY;
        return Micros.add(days == 0 ? instant : onDate(instant, zone.date(instant) + days), micros % Micros.PER_DAY);
    }

    /** The difference between two readings of the clock. */
    public long between(long start, long end) {
        return Micros.subtract(zone.toLocal(end), zone.toLocal(start));
    }

    /** The number of whole months, rounded towards zero. */
    public long monthsBetween(long start, long end) {
        int startDate = zone.date(start);
        int endDate = zone.date(end);
        int direction = Integer.compare(endDate, startDate);
        if (direction == Long.compare(zone.timeOfDay(start), zone.timeOfDay(end))) {
            endDate -= direction;
        }
        long months = Dates.prolepticMonth(endDate) - Dates.prolepticMonth(startDate);
        int daysShort = Integer.compare(Dates.dayOfMonth(startDate), Dates.dayOfMonth(endDate));
        return daysShort == Long.signum(months) ? months - daysShort : months;
    }

    private long onDate(long instant, long date) {
        return zone.toInstant(Micros.of(date, zone.timeOfDay(instant)), zone.offsetMicros(instant));
    }
}
