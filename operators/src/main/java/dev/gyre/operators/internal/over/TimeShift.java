package dev.gyre.operators.internal.over;

import dev.gyre.api.DataType;
import dev.gyre.api.DayTimeIntervalType;
import dev.gyre.api.YearMonthIntervalType;
import dev.gyre.operators.internal.Settings;
import dev.gyre.operators.internal.expression.Literal;
import dev.gyre.operators.internal.function.time.Dates;
import dev.gyre.operators.internal.function.time.Micros;
import dev.gyre.operators.internal.function.time.Zone;
import dev.gyre.operators.internal.stateful.TimeColumn;
import java.math.BigDecimal;
import java.math.RoundingMode;

/**
 * Takes a row's time back to one end of its {@code RANGE} frame. As in Spark, months and whole days go by the session's
 * calendar, so a day can have 23 hours.
 */
record TimeShift(long months, long days, long micros, Zone zone) {
    private static final BigDecimal FURTHEST = BigDecimal.valueOf(Long.MAX_VALUE / 2);
    private static final int LONGEST_MONTH_DAYS = 31;

    /** More than any change of a zone's offset. */
    private static final int SLACK_DAYS = 2;

    /** For a bound that is not after the current row. An unbounded one gives no shift. */
    static TimeShift of(Frame.Bound bound, TimeOrder order, Settings settings) {
        Literal distance = bound.distance();
        BigDecimal back = bound.offset().negate().setScale(0, RoundingMode.DOWN);
        Zone zone = order.column().type() == DataType.TIMESTAMP ? Zone.of(settings.zone()) : Zone.UTC;
        if (distance != null && distance.type() instanceof YearMonthIntervalType) {
            return new TimeShift(back.longValue(), 0, 0, zone);
        }
        boolean interval = distance != null && distance.type() instanceof DayTimeIntervalType;
        long micros = back.multiply(BigDecimal.valueOf(interval ? 1 : order.unitMicros()))
                .min(FURTHEST)
                .longValue();
        long days = interval && !zone.id().getRules().isFixedOffset() ? micros / Micros.PER_DAY : 0;
        return new TimeShift(0, days, micros - days * Micros.PER_DAY, zone);
    }

    long apply(long timeMicros) {
        return TimeColumn.plus(byCalendar() ? backInCalendar(timeMicros) : timeMicros, -micros);
    }

    /** A bound on how far back any time is taken. */
    long reachMicros() {
        long mostDays = byCalendar() ? months * LONGEST_MONTH_DAYS + days + SLACK_DAYS : 0;
        return Math.min(mostDays, FURTHEST.longValue() / Micros.PER_DAY) * Micros.PER_DAY + micros;
    }

    private boolean byCalendar() {
        return (months | days) != 0;
    }

    private long backInCalendar(long timeMicros) {
        try {
            long date = Dates.plusMonths(zone.date(timeMicros), -months) - days;
            return zone.toInstant(Micros.of(date, zone.timeOfDay(timeMicros)), zone.offsetMicros(timeMicros));
        } catch (ArithmeticException beforeAllTime) {
            return Long.MIN_VALUE;
        }
    }
}
