package dev.gyre.operators.internal.function.format;

/** What the letters of a datetime pattern stand for, each with the values that it can take. */
enum PatternField {
    ERA(0, 1),
    YEAR(-9_999_999, 9_999_999),
    YEAR_OF_ERA(1, 9_999_999),
    QUARTER(1, 4),
    MONTH(1, 12),
    DAY_OF_YEAR(1, 366),
    DAY_OF_MONTH(1, 31),
    DAY_OF_WEEK(1, 7),
    /** The day within the weeks that start on the first of the month. */
    ALIGNED_DAY_OF_WEEK(1, 7),
    HALF_OF_DAY(0, 1),
    HOUR(0, 23),
    CLOCK_HOUR(1, 24),
    HOUR_OF_HALF(0, 11),
    CLOCK_HOUR_OF_HALF(1, 12),
    MINUTE(0, 59),
    SECOND(0, 59),
    MICROSECOND(0, 999_999),
    OFFSET_SECONDS(-18 * 3600, 18 * 3600);

    private final int min;
    private final int max;

    PatternField(int min, int max) {
        this.min = min;
        this.max = max;
    }

    int min() {
        return min;
    }

    boolean allows(long value) {
        return value >= min && value <= max;
    }
}
