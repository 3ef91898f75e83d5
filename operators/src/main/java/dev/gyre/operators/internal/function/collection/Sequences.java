package dev.gyre.operators.internal.function.collection;

import dev.gyre.api.ArrayType;
import dev.gyre.api.DataType;
import dev.gyre.api.YearMonthIntervalType;
import dev.gyre.operators.internal.DataException;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Types;
import dev.gyre.operators.internal.function.Invocation;
import dev.gyre.operators.internal.function.Rule;
import dev.gyre.operators.internal.function.time.Dates;
import dev.gyre.operators.internal.function.time.Micros;
import dev.gyre.operators.internal.function.time.WallClock;
import dev.gyre.operators.internal.row.ArrayWriter;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.Value;
import java.util.ArrayList;
import java.util.List;

/** {@code sequence}, of whole numbers, dates or timestamps. One beyond the limit on rows is refused before it is built. */
public final class Sequences {
    private static final long LONGEST_MONTH_MICROS = 31 * Micros.PER_DAY;

    private Sequences() {}

    @Rule(
            name = "sequence",
            arguments = "start, stop[, step]",
            doc =
                    "The whole numbers, dates or timestamps from `start` up or down to `stop`, which is included. The step is by "
                            + "default 1, or a day, in that direction.")
    public static Expression sequence(Invocation call) {
        call.requireCount(2, 3);
        boolean ofTimes = Types.isDatetime(call.type(0));
        String mismatch = "SEQUENCE_WRONG_INPUT_TYPES";
        List<Expression> operands =
                new ArrayList<>(call.unify(call.arguments().subList(0, ofTimes ? 2 : call.size()), mismatch));
        DataType type = operands.get(0).type();
        if (ofTimes ? call.size() == 3 && !Types.isInterval(call.type(2)) : !Types.isIntegral(type)) {
            throw call.mismatch(mismatch, "it takes whole numbers, or two dates or timestamps and an interval.");
        }
        if (ofTimes && call.size() == 3) {
            operands.add(call.argument(2));
        }
        return call.bind(Sequences.class, ofTimes ? "times" : "numbers", new ArrayType(type), operands);
    }

    public static Slice numbers(Value start, Value stop, Value[] givenStep, ArrayWriter out) {
        long step = step(start, stop, givenStep, 1);
        long steps = step == 0 ? 0 : count(start.getLong(), stop.getLong(), step, out);
        for (int i = 0; i <= steps; i++) {
            out.setLong(i, start.getLong() + i * step);
        }
        return out.slice();
    }

    /** Each element is reckoned from the start, so a short month does not shorten those after it. */
    public static Slice times(Value start, Value stop, Value[] givenStep, WallClock sessionClock, ArrayWriter out) {
        long step = step(start, stop, givenStep, Micros.PER_DAY);
        boolean inMonths = givenStep.length > 0 && givenStep[0].type() instanceof YearMonthIntervalType;
        boolean ofDates = start.type() == DataType.DATE;
        if (ofDates && !inMonths && step != 0 && Math.abs(step) < Micros.PER_DAY) {
            throw new DataException(
                    "INVALID_SEQUENCE_STEP", "Dates need a step of at least a day. Cast them to timestamps.");
        }
        WallClock clock = ofDates ? WallClock.UTC : sessionClock;
        long first = ofDates ? Micros.of(start.getInt(), 0) : start.getLong();
        long last = ofDates ? Micros.of(stop.getInt(), 0) : stop.getLong();
        if (step != 0) {
            count(first, last, inMonths ? Micros.multiply(step, LONGEST_MONTH_MICROS) : step, out);
        }
        long time = first;
        do {
            out.setLong(out.size(), ofDates ? Dates.ofLocal(time) : time);
            long distance = Micros.multiply(step, out.size());
            time = inMonths ? clock.plusMonths(first, distance) : clock.plusLength(first, distance);
        } while (step != 0 && Long.compare(time, last) != Long.signum(step));
        return out.slice();
    }

    private static long step(Value start, Value stop, Value[] given, long defaultSize) {
        int direction = Long.compare(stop.getLong(), start.getLong());
        long step = given.length > 0 ? given[0].getLong() : direction * defaultSize;
        if (direction != 0 && direction != Long.signum(step)) {
            throw DataException.about(
                    "INVALID_SEQUENCE_STEP", "Steps of {} never lead from {} to {}.", given[0], start, stop);
        }
        return step;
    }

    /** How many whole steps fit, having made sure that there is room for them. */
    private static long count(long start, long stop, long step, ArrayWriter out) {
        long steps = step > 0 ? Long.divideUnsigned(stop - start, step) : Long.divideUnsigned(start - stop, -step);
        out.reserve(steps < 0 ? Long.MAX_VALUE : steps);
        return steps;
    }
}
