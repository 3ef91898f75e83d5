package dev.gyre.operators.internal.function.time;

/** The proleptic Gregorian calendar, on dates held as days since 1970-01-01. Nothing here allocates. */
public final class Dates {
    public static final int MONTHS_PER_YEAR = 12;
    public static final int MONTHS_PER_QUARTER = 3;
    public static final int DAYS_PER_WEEK = 7;

    // The sums count in eras of 400 years that begin on 1 March, which puts the leap day at the end of a year.
    private static final int YEARS_PER_ERA = 400;
    private static final int DAYS_PER_ERA = 146_097;
    private static final int DAYS_FROM_ERA_TO_1970 = 719_468;
    private static final int THURSDAY = 4;

    private Dates() {}

    /** The date of fields that are {@linkplain #isValid valid}. Far years give more than an {@code int} holds. */
    public static long of(long year, int month, int day) {
        long marchYear = month <= 2 ? year - 1 : year;
        int yearOfEra = Math.floorMod(marchYear, YEARS_PER_ERA);
        int dayOfYear = daysBefore(month <= 2 ? month + 9 : month - 3) + day - 1;
        return Math.floorDiv(marchYear, YEARS_PER_ERA) * DAYS_PER_ERA
                + daysBeforeYear(yearOfEra)
                + dayOfYear
                - DAYS_FROM_ERA_TO_1970;
    }

    /** Narrows the result of a sum, which fails the row if it is beyond the range of dates. */
    public static int checked(long date) {
        if (date != (int) date) {
            throw Micros.overflow();
        }
        return (int) date;
    }

    public static boolean isValid(long year, int month, int day) {
        return month >= 1 && month <= MONTHS_PER_YEAR && day >= 1 && day <= lengthOfMonth(year, month);
    }

    public static boolean isLeap(long year) {
        return year % 4 == 0 && (year % 100 != 0 || year % YEARS_PER_ERA == 0);
    }

    public static int lengthOfMonth(long year, int month) {
        return switch (month) {
            case 2 -> isLeap(year) ? 29 : 28;
            case 4, 6, 9, 11 -> 30;
            default -> 31;
        };
    }

    public static int year(int date) {
        return (int) (fields(date) >> 16);
    }

    public static int month(int date) {
        return (int) (fields(date) >> 8) & 0xFF;
    }

    public static int dayOfMonth(int date) {
        return (int) fields(date) & 0xFF;
    }

    public static int quarter(int date) {
        return (month(date) - 1) / MONTHS_PER_QUARTER + 1;
    }

    public static int dayOfYear(int date) {
        return (int) (date - of(year(date), 1, 1)) + 1;
    }

    /** From 1 for Monday to 7 for Sunday. */
    public static int dayOfWeek(int date) {
        return Math.floorMod(date + (THURSDAY - 1L), DAYS_PER_WEEK) + 1;
    }

    /** The ISO week, which belongs to the year of its Thursday. */
    public static int weekOfYear(int date) {
        return (dayOfYear(thursdayOfWeek(date)) - 1) / DAYS_PER_WEEK + 1;
    }

    public static int yearOfWeek(int date) {
        return year(thursdayOfWeek(date));
    }

    /** The number of whole months from the start of year 0. */
    public static long prolepticMonth(int date) {
        return (long) year(date) * MONTHS_PER_YEAR + month(date) - 1;
    }

    public static int lastOfMonth(int date) {
        return date - dayOfMonth(date) + lengthOfMonth(year(date), month(date));
    }

    /** The same day in another month, or that month's last if it is shorter. */
    public static long plusMonths(int date, long months) {
        long target = prolepticMonth(date) + months;
        long year = Math.floorDiv(target, MONTHS_PER_YEAR);
        int month = Math.floorMod(target, MONTHS_PER_YEAR) + 1;
        return of(year, month, Math.min(dayOfMonth(date), lengthOfMonth(year, month)));
    }

    /** The date of a reading of the wall clock. */
    public static int ofLocal(long localMicros) {
        return (int) Math.floorDiv(localMicros, Micros.PER_DAY);
    }

    private static int thursdayOfWeek(int date) {
        return date - dayOfWeek(date) + THURSDAY;
    }

    /** Gives {@code year << 16 | month << 8 | day}. */
    private static long fields(int date) {
        long days = (long) date + DAYS_FROM_ERA_TO_1970;
        int dayOfEra = Math.floorMod(days, DAYS_PER_ERA);
        int yearOfEra = (dayOfEra - dayOfEra / 1_460 + dayOfEra / 36_524 - dayOfEra / (DAYS_PER_ERA - 1)) / 365;
        int dayOfYear = dayOfEra - daysBeforeYear(yearOfEra);
        int monthsSinceMarch = (5 * dayOfYear + 2) / 153;
        int day = dayOfYear - daysBefore(monthsSinceMarch) + 1;
        int month = monthsSinceMarch < 10 ? monthsSinceMarch + 3 : monthsSinceMarch - 9;
        long year = Math.floorDiv(days, DAYS_PER_ERA) * YEARS_PER_ERA + yearOfEra + (month <= 2 ? 1 : 0);
        return year << 16 | month << 8 | day;
    }

    private static int daysBeforeYear(int yearOfEra) {
        return 365 * yearOfEra + yearOfEra / 4 - yearOfEra / 100;
    }

    /** From March on, every five months have 153 days. */
    private static int daysBefore(int monthsSinceMarch) {
        return (153 * monthsSinceMarch + 2) / 5;
    }
}
