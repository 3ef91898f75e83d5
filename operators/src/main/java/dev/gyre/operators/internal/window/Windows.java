package dev.gyre.operators.internal.window;

import dev.gyre.api.GyreException;
import dev.gyre.operators.internal.Limit;
import dev.gyre.operators.internal.Settings;
import dev.gyre.operators.internal.function.time.Durations;

/**
 * Windows of one length that start every slide, counting from 1970 plus the offset. A window holds its start but not its
 * end, and is known by that end.
 */
public record Windows(long lengthMicros, long slideMicros, long offsetMicros) {
    /** The most windows that one time lies in. */
    public long overlap() {
        return (lengthMicros - 1) / slideMicros + 1;
    }

    /** These windows, unless a row would lie in more of them than is allowed. */
    public Windows checked(Settings settings) {
        long limit = settings.limit(Limit.WINDOWS_PER_ROW);
        if (overlap() > limit) {
            throw new GyreException(
                    "TOO_MANY_WINDOWS",
                    Limit.WINDOWS_PER_ROW.exceeded(
                                    "Each row would lie in %d windows, which".formatted(overlap()), limit)
                            + " Otherwise lengthen the slide.");
        }
        return this;
    }

    /** The end of the first window that ends after a time. */
    public long endAfter(long time) {
        long phase = Math.floorMod(
                Math.floorMod(offsetMicros, slideMicros) - (slideMicros - lengthMicros % slideMicros), slideMicros);
        return time + (slideMicros - Math.floorMod(Math.floorMod(time, slideMicros) - phase, slideMicros));
    }

    /** The start of the last window that holds a time. */
    public long lastStart(long time) {
        return time
                - Math.floorMod(
                        Math.floorMod(time, slideMicros) - Math.floorMod(offsetMicros, slideMicros), slideMicros);
    }

    public String describe() {
        return Durations.format(lengthMicros)
                + (slideMicros == lengthMicros ? "" : " every " + Durations.format(slideMicros))
                + (offsetMicros == 0 ? "" : " shifted by " + Durations.format(offsetMicros));
    }
}
