package dev.gyre.api;

/** A length of time, kept in microseconds. The units say how it is written. */
public record DayTimeIntervalType(Unit start, Unit end) implements DataType {
    public static final DayTimeIntervalType DAY_TO_SECOND = new DayTimeIntervalType(Unit.DAY, Unit.SECOND);

    /** The units, largest first. */
    public enum Unit {
        DAY,
        HOUR,
        MINUTE,
        SECOND
    }

    public DayTimeIntervalType {
        if (start.compareTo(end) > 0) {
            throw new GyreException(
                    "INVALID_INTERVAL_TYPE", "Write the larger unit first: %s TO %s.".formatted(end, start));
        }
    }

    @Override
    public String sql() {
        return "INTERVAL " + start + (start == end ? "" : " TO " + end);
    }
}
