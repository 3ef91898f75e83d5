package dev.gyre.operators.internal.function.time;

import dev.gyre.operators.internal.row.Slice;
import java.time.DayOfWeek;
import java.time.Month;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The English names of the months from January, and of the days from Monday. */
public final class CalendarNames {
    private static final int SHORT_LENGTH = 3;

    public static final List<Slice> MONTHS = names(Month.values(), Integer.MAX_VALUE);
    public static final List<Slice> SHORT_MONTHS = names(Month.values(), SHORT_LENGTH);
    public static final List<Slice> DAYS = names(DayOfWeek.values(), Integer.MAX_VALUE);
    public static final List<Slice> SHORT_DAYS = names(DayOfWeek.values(), SHORT_LENGTH);

    private CalendarNames() {}

    private static List<Slice> names(Enum<?>[] constants, int maxLength) {
        return Stream.of(constants)
                .map(Enum::name)
                .map(name -> name.charAt(0)
                        + name.substring(1, Math.min(name.length(), maxLength)).toLowerCase(Locale.ROOT))
                .map(Slice::of)
                .toList();
    }
}
