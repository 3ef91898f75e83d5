package dev.gyre.operators.internal.function.interval;

import dev.gyre.api.DataType;
import dev.gyre.api.DayTimeIntervalType;
import dev.gyre.api.GyreException;
import dev.gyre.api.YearMonthIntervalType;
import dev.gyre.operators.internal.expression.Literal;
import dev.gyre.operators.internal.row.Values;
import java.util.Collections;
import java.util.List;

/** The three ways to write an interval in SQL. */
public final class IntervalLiterals {
    private IntervalLiterals() {}

    /**
     * {@code INTERVAL 1 HOUR '30' MINUTES}.
     *
     * @param valuesAndUnits each value with its sign and without quotes, followed by its unit
     */
    public static Literal ofUnits(List<String> valuesAndUnits) {
        return literal(UnitList.parse(String.join(" ", valuesAndUnits)));
    }

    /** {@code INTERVAL '1 hour 30 minutes'}, given the text in the quotes. */
    public static Literal ofText(String text) {
        UnitList list;
        try {
            list = UnitList.parse(text);
        } catch (GyreException e) {
            throw new GyreException("INVALID_TYPED_LITERAL", "'%s' is not an interval. %s".formatted(text, e.reason()));
        }
        return literal(list);
    }

    /** {@code INTERVAL -'1:30' HOUR TO MINUTE}, given whether a minus precedes the quotes, and the text in them. */
    public static Literal ofRange(boolean negated, String text, String fromUnit, String toUnit) {
        DataType type = IntervalText.rangeType(fromUnit, toUnit);
        String signed = IntervalText.withSign(negated ? "-" : "", text);
        long slot = type instanceof DayTimeIntervalType dayTime
                ? IntervalText.parse(signed, dayTime)
                : IntervalText.parse(signed, (YearMonthIntervalType) type);
        return new Literal(Values.fromSlot(slot, type), type);
    }

    private static Literal literal(UnitList list) {
        UnitList.Unit largest = Collections.min(list.units());
        UnitList.Unit smallest = Collections.max(list.units());
        if (largest.countsMonths() != smallest.countsMonths()) {
            throw new GyreException(
                    "INVALID_INTERVAL_FORMAT.MIXED_UNITS",
                    "An interval cannot mix years or months with days or less. Add two: INTERVAL 1 MONTH + INTERVAL 1 DAY"
                            + " after a date or timestamp.");
        }
        DataType type = largest.countsMonths()
                ? new YearMonthIntervalType(
                        YearMonthIntervalType.Unit.valueOf(largest.name()),
                        YearMonthIntervalType.Unit.valueOf(smallest.name()))
                : new DayTimeIntervalType(largest.dayTimeField(), smallest.dayTimeField());
        return new Literal(Values.fromSlot(largest.countsMonths() ? list.months() : list.micros(), type), type);
    }
}
