package dev.gyre.operators.internal.function.format;

import dev.gyre.operators.internal.function.time.Dates;
import dev.gyre.operators.internal.function.time.Micros;
import dev.gyre.operators.internal.function.time.Zone;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;

/** The instant that is being formatted, and its fields. */
final class Moment {
    private Zone zone = Zone.UTC;
    private int date;
    private long timeOfDay;
    private long offsetMicros;

    Moment set(long instant, Zone newZone) {
        zone = newZone;
        offsetMicros = zone.offsetMicros(instant);
        long unboundedTime = Math.floorMod(instant, Micros.PER_DAY) + offsetMicros;
        date = Dates.ofLocal(instant) + Dates.ofLocal(unboundedTime);
        timeOfDay = Math.floorMod(unboundedTime, Micros.PER_DAY);
        return this;
    }

    Moment setMidnight(int newDate) {
        set(0, Zone.UTC);
        date = newDate;
        return this;
    }

    int get(PatternField field) {
        int hour = (int) (timeOfDay / Micros.PER_HOUR);
        return switch (field) {
            case ERA -> Dates.year(date) > 0 ? 1 : 0;
            case YEAR -> Dates.year(date);
            case YEAR_OF_ERA -> Math.max(Dates.year(date), 1 - Dates.year(date));
            case QUARTER -> Dates.quarter(date);
            case MONTH -> Dates.month(date);
            case DAY_OF_YEAR -> Dates.dayOfYear(date);
            case DAY_OF_MONTH -> Dates.dayOfMonth(date);
            case DAY_OF_WEEK -> Dates.dayOfWeek(date);
            case ALIGNED_DAY_OF_WEEK -> (Dates.dayOfMonth(date) - 1) % Dates.DAYS_PER_WEEK + 1;
            case HALF_OF_DAY -> hour / 12;
            case HOUR -> hour;
            case CLOCK_HOUR -> hour == 0 ? 24 : hour;
            case HOUR_OF_HALF -> hour % 12;
            case CLOCK_HOUR_OF_HALF -> hour % 12 == 0 ? 12 : hour % 12;
            case MINUTE -> (int) (timeOfDay / Micros.PER_MINUTE % 60);
            case SECOND -> (int) (timeOfDay / Micros.PER_SECOND % 60);
            case MICROSECOND -> (int) (timeOfDay % Micros.PER_SECOND);
            case OFFSET_SECONDS -> (int) (offsetMicros / Micros.PER_SECOND);
        };
    }

    ZonedDateTime toZonedDateTime() {
        LocalDateTime local = LocalDate.ofEpochDay(date).atStartOfDay().plusNanos(timeOfDay * 1_000);
        return ZonedDateTime.ofInstant(local, ZoneOffset.ofTotalSeconds(get(PatternField.OFFSET_SECONDS)), zone.id());
    }
}
