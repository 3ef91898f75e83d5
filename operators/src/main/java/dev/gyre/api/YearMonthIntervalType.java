package dev.gyre.api;

/** A number of months. The units say how it is written. */
public record YearMonthIntervalType(Unit start, Unit end) implements DataType {
    public static final YearMonthIntervalType YEAR_TO_MONTH = new YearMonthIntervalType(Unit.YEAR, Unit.MONTH);

    /** The units, largest first. */
    public enum Unit {
        YEAR,
        MONTH
    }

    public YearMonthIntervalType {
        if (start.compareTo(end) > 0) {
            throw new GyreException("INVALID_INTERVAL_TYPE", "Write the larger unit first: YEAR TO MONTH.");
        }
    }

    @Override
    public String sql() {
        return "INTERVAL " + start + (start == end ? "" : " TO " + end);
    }
}
