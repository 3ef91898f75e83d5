package dev.gyre.operators.internal.function.time;

import dev.gyre.api.DataType;
import dev.gyre.api.DayTimeIntervalType;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Literal;
import dev.gyre.operators.internal.expression.Types;
import dev.gyre.operators.internal.function.Coercion;
import dev.gyre.operators.internal.function.Invocation;
import dev.gyre.operators.internal.function.NullResult;
import dev.gyre.operators.internal.function.Rule;
import dev.gyre.operators.internal.function.Scalar;
import dev.gyre.operators.internal.function.Sql;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.Values;
import java.time.LocalDate;

/** Cuts dates and timestamps to the start of a unit or bucket. */
public final class Truncation {
    private Truncation() {}

    @Scalar(
            name = "trunc",
            canFail = false,
            doc = "The first day of the date's 'WEEK', 'MONTH', 'QUARTER' or 'YEAR'; null for other units.")
    @Sql("DATE")
    public static int trunc(@Sql("DATE") int date, Slice unit, CalendarUnit.ForTruncation units, NullResult result) {
        CalendarUnit level = units.get(unit).orElse(null);
        return level == null || level.compareTo(CalendarUnit.WEEK) < 0 ? result.none() : firstDay(date, level);
    }

    @Scalar(
            name = "date_trunc",
            doc = "The start of the timestamp's unit, from 'MICROSECOND' to 'YEAR'; null for an unknown unit.")
    @Sql("TIMESTAMP")
    public static long dateTrunc(
            Slice unit, @Sql("TIMESTAMP") long time, CalendarUnit.ForTruncation units, Zone zone, NullResult result) {
        CalendarUnit level = units.get(unit).orElse(null);
        if (level == null) {
            return result.none();
        }

        if (level.compareTo(CalendarUnit.WEEK) >= 0) {
            return zone.startOfDay(firstDay(zone.date(time), level));
        }
        long offset = zone.offsetMicros(time);
        long local = Micros.add(time, offset);
        return zone.toInstant(Micros.subtract(local, Math.floorMod(local, level.micros())), offset);
    }

    private static int firstDay(int date, CalendarUnit level) {
        if (level == CalendarUnit.WEEK) {
            return date - Dates.dayOfWeek(date) + 1;
        }
        int month = Dates.month(date);
        return (int) Dates.of(Dates.year(date), month - (month - 1) % level.months(), 1);
    }

    @Rule(
            name = "time_bucket",
            arguments = "size, time[, origin]",
            doc =
                    "The start of the bucket that holds a timestamp. Buckets are of a constant interval, and one starts at the "
                            + "origin, by default the start of 1970.")
    public static Expression timeBucket(Invocation call) {
        call.requireCount(2, 3);
        if (!Types.isInterval(call.type(0))) {
            throw call.wrongType(0, "an interval");
        }
        if (!Types.isTimestamp(call.type(1))) {
            throw call.wrongType(1, "TIMESTAMP or TIMESTAMP_NTZ");
        }
        if (call.size() == 2) {
            Expression origin = Coercion.cast(new Literal(LocalDate.EPOCH, DataType.DATE), call.type(1));
            return call.resolve(call.name(), call.argument(0), call.argument(1), origin);
        }
        call.requireConstant(2);
        if (call.type(2) != call.type(1)) {
            throw call.wrongType(2, call.type(1).sql());
        }
        Object size = call.constant(0).value();
        if (size != null && Values.toSlot(size, call.type(0)) <= 0) {
            throw call.mismatch("VALUE_OUT_OF_RANGE", "the size of a bucket must be positive.");
        }
        String method = call.type(0) instanceof DayTimeIntervalType ? "bucketOfLength" : "bucketOfMonths";
        return call.bind(Truncation.class, method, call.type(1), call.arguments());
    }

    public static long bucketOfLength(long size, long time, long origin, WallClock clock) {
        long sinceOrigin = Micros.subtract(time, origin);
        if (size < Micros.PER_DAY) {
            return Micros.subtract(time, Math.floorMod(sinceOrigin, size));
        }
        // Days vary in length, so the count is an estimate: start one above it, and step back.
        long count = Math.floorDiv(sinceOrigin, size) + 1;
        while (clock.plusLength(origin, Micros.multiply(count, size)) > time) {
            count--;
        }
        return clock.plusLength(origin, count * size);
    }

    public static long bucketOfMonths(int size, long time, long origin, WallClock clock) {
        long months = Dates.prolepticMonth(clock.zone().date(time))
                - Dates.prolepticMonth(clock.zone().date(origin));
        long whole = months - Math.floorMod(months, size);
        long start = clock.plusMonths(origin, whole);
        return start <= time ? start : clock.plusMonths(origin, whole - size);
    }
}
