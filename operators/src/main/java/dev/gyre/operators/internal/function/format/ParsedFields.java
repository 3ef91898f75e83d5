package dev.gyre.operators.internal.function.format;

import static dev.gyre.operators.internal.function.time.TimeText.FAILED;

import dev.gyre.operators.internal.DataException;
import dev.gyre.operators.internal.function.time.Dates;
import dev.gyre.operators.internal.function.time.Micros;
import dev.gyre.operators.internal.function.time.TimeText;
import dev.gyre.operators.internal.function.time.Zone;

/**
 * The fields found in a text, and the time that they make. Those that are missing are taken from the start of 1970.
 * Fields that are out of range or contradict each other give {@link TimeText#FAILED}.
 */
@SuppressWarnings("EnumOrdinal") // An EnumMap would box the values.
final class ParsedFields {
    private static final PatternField[] FIELDS = PatternField.values();
    private static final int ZONE_BIT = 1 << FIELDS.length;

    private final long[] values = new long[FIELDS.length];
    private Zone zone = Zone.UTC;
    private int present;

    ParsedFields clear() {
        present = 0;
        return this;
    }

    /** What {@link #rollBack} returns to. */
    int mark() {
        return present;
    }

    void rollBack(int mark) {
        present = mark;
    }

    /** False if the field was already found with another value. */
    boolean set(PatternField field, long value) {
        if (get(field, value) != value) {
            return false;
        }
        values[field.ordinal()] = value;
        present |= 1 << field.ordinal();
        return true;
    }

    void setZone(Zone newZone) {
        zone = newZone;
        present |= ZONE_BIT;
    }

    long instant(Zone defaultZone) {
        long local = local();
        if (local == FAILED) {
            return FAILED;
        }
        try {
            if (has(PatternField.OFFSET_SECONDS) && (present & ZONE_BIT) == 0) {
                return Micros.subtract(local, get(PatternField.OFFSET_SECONDS, 0) * Micros.PER_SECOND);
            }
            return ((present & ZONE_BIT) == 0 ? defaultZone : zone).toInstant(local);
        } catch (DataException overflow) {
            return FAILED;
        }
    }

    long local() {
        long date = date();
        long hour = hour();
        if (date == FAILED || hour == FAILED) {
            return FAILED;
        }
        long time = hour * Micros.PER_HOUR
                + get(PatternField.MINUTE, 0) * Micros.PER_MINUTE
                + get(PatternField.SECOND, 0) * Micros.PER_SECOND
                + get(PatternField.MICROSECOND, 0);
        try {
            return Micros.of(date, time);
        } catch (DataException overflow) {
            return FAILED;
        }
    }

    long date() {
        if (!allInRange()) {
            return FAILED;
        }
        long year = get(PatternField.YEAR, get(PatternField.YEAR_OF_ERA, 1970));
        if (has(PatternField.YEAR_OF_ERA) && get(PatternField.ERA, 1) == 0) {
            year = 1 - year;
        }
        int month = (int) get(PatternField.MONTH, 1);
        int day = (int) get(PatternField.DAY_OF_MONTH, 1);
        long date = Dates.of(year, month, day);
        if (has(PatternField.DAY_OF_YEAR)) {
            date = Dates.of(year, 1, 1) + get(PatternField.DAY_OF_YEAR, 1) - 1;
            if (Dates.year((int) date) != year
                    || !agrees(PatternField.MONTH, Dates.month((int) date))
                    || !agrees(PatternField.DAY_OF_MONTH, Dates.dayOfMonth((int) date))) {
                return FAILED;
            }
        }
        return Dates.isValid(year, month, day) && date == (int) date ? date : FAILED;
    }

    private long hour() {
        long ofHalf = get(PatternField.HOUR_OF_HALF, get(PatternField.CLOCK_HOUR_OF_HALF, 0) % 12);
        long hour = get(
                PatternField.HOUR, get(PatternField.CLOCK_HOUR, 12 * get(PatternField.HALF_OF_DAY, 0) + ofHalf) % 24);
        boolean consistent = agrees(PatternField.HALF_OF_DAY, hour / 12)
                && agrees(PatternField.HOUR_OF_HALF, hour % 12)
                && agrees(PatternField.CLOCK_HOUR_OF_HALF, hour % 12 == 0 ? 12 : hour % 12)
                && agrees(PatternField.CLOCK_HOUR, hour == 0 ? 24 : hour);
        return consistent ? hour : FAILED;
    }

    private boolean allInRange() {
        for (int rest = present & ~ZONE_BIT; rest != 0; rest &= rest - 1) {
            int index = Integer.numberOfTrailingZeros(rest);
            if (!FIELDS[index].allows(values[index])) {
                return false;
            }
        }
        return true;
    }

    private boolean agrees(PatternField field, long value) {
        return get(field, value) == value;
    }

    private boolean has(PatternField field) {
        return (present & (1 << field.ordinal())) != 0;
    }

    private long get(PatternField field, long missing) {
        return has(field) ? values[field.ordinal()] : missing;
    }
}
