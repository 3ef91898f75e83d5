package dev.gyre.operators.internal.function.time;

import dev.gyre.operators.internal.function.FunctionFamily;
import java.util.List;

/** The functions of dates and timestamps. */
public final class TimeFamily implements FunctionFamily {
    @Override
    public String title() {
        return "Dates and timestamps";
    }

    @Override
    public List<Class<?>> classes() {
        return List.of(
                DateArithmetic.class,
                Epochs.class,
                Extraction.class,
                Now.class,
                TimeConstructors.class,
                TimeFields.class,
                TimestampArithmetic.class,
                Truncation.class,
                ZoneShifts.class);
    }
}
