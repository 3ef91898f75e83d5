package dev.gyre.operators.internal.function.time;

import dev.gyre.operators.internal.DataException;
import dev.gyre.operators.internal.function.CallSite;
import dev.gyre.operators.internal.function.text.TextCache;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** The units that timestamps are counted in and cut to. */
public enum CalendarUnit {
    MICROSECOND(1, 0),
    MILLISECOND(Micros.PER_MILLI, 0),
    SECOND(Micros.PER_SECOND, 0),
    MINUTE(Micros.PER_MINUTE, 0),
    HOUR(Micros.PER_HOUR, 0),
    DAY(Micros.PER_DAY, 0),
    WEEK(Micros.PER_WEEK, 0),
    MONTH(0, 1),
    QUARTER(0, Dates.MONTHS_PER_QUARTER),
    YEAR(0, Dates.MONTHS_PER_YEAR);

    private final long micros;
    private final int months;

    CalendarUnit(long micros, int months) {
        this.micros = micros;
        this.months = months;
    }

    /** The length, or 0 if it is counted in months. */
    long micros() {
        return micros;
    }

    int months() {
        return months;
    }

    private static Optional<CalendarUnit> named(String name) {
        return Stream.of(values())
                .filter(unit -> unit.name().equalsIgnoreCase(name))
                .findAny();
    }

    /** The units of {@code timestampadd} and {@code timestampdiff}, by the first argument of a call. */
    public static final class ForCounting extends TextCache<CalendarUnit> {
        public ForCounting(CallSite site) {
            super(ForCounting::find, site, 0);
        }

        private static CalendarUnit find(String name) {
            return named(name.equalsIgnoreCase("DAYOFYEAR") ? "DAY" : name)
                    .orElseThrow(() -> DataException.about(
                            "INVALID_PARAMETER_VALUE.DATETIME_UNIT",
                            "{} is not one of " + List.of(values()) + ".",
                            name));
        }
    }

    /** The units of {@code trunc} and {@code date_trunc}, which give null for a name they do not know. */
    public static final class ForTruncation extends TextCache<Optional<CalendarUnit>> {
        public ForTruncation() {
            super(name -> switch (name.toUpperCase(Locale.ROOT)) {
                case "DD" -> Optional.of(DAY);
                case "MM", "MON" -> Optional.of(MONTH);
                case "YY", "YYYY" -> Optional.of(YEAR);
                default -> named(name);
            });
        }
    }
}
