package dev.gyre.operators.internal.function.time;

import dev.gyre.api.DataType;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.function.CallSite;
import dev.gyre.operators.internal.function.Invocation;
import dev.gyre.operators.internal.function.Rule;
import dev.gyre.operators.internal.function.Scalar;
import dev.gyre.operators.internal.function.Sql;
import dev.gyre.operators.internal.function.text.TextCache;
import dev.gyre.operators.internal.row.Slice;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads a time on the clock of another zone. */
public final class ZoneShifts {
    private ZoneShifts() {}

    /** Zones by name. */
    public static final class Zones extends TextCache<Zone> {
        public Zones(CallSite site) {
            super(
                    Zone::named,
                    site,
                    IntStream.range(0, site.size())
                            .filter(i -> site.type(i) == DataType.STRING)
                            .toArray());
        }
    }

    @Scalar(
            name = "from_utc_timestamp",
            doc = "Shifts a timestamp so that in UTC it reads as it did in a zone, such as 'Asia/Tokyo' or '+09:00'.")
    @Sql("TIMESTAMP")
    public static long fromUtc(@Sql("TIMESTAMP") long time, Slice zone, Zones zones) {
        return zones.get(zone).toLocal(time);
    }

    @Scalar(
            name = "to_utc_timestamp",
            doc = "Undoes `from_utc_timestamp`. Of two times that read alike, it gives the earlier.")
    @Sql("TIMESTAMP")
    public static long toUtc(@Sql("TIMESTAMP") long time, Slice zone, Zones zones) {
        return zones.get(zone).toInstant(time);
    }

    @Scalar(
            name = "convert_timezone",
            doc =
                    "What the clock in the target zone reads when that in the source zone, by default the session's, reads this.")
    @Sql("TIMESTAMP_NTZ")
    public static long convert(
            Slice source, Slice target, @Sql("TIMESTAMP_NTZ") long time, Zones sources, Zones targets) {
        return targets.get(target).toLocal(sources.get(source).toInstant(time));
    }

    @Rule(name = "convert_timezone", arguments = "target, time")
    public static @Nullable Expression convertFromSession(Invocation call) {
        return call.size() == 2
                ? call.resolve(call.name(), call.resolve("current_timezone"), call.argument(0), call.argument(1))
                : null;
    }
}
