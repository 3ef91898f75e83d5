package dev.gyre.io.internal.rate;

/**
 * When each value is due. During the ramp the rows of a second grow by the same step every second, and within a second
 * they are evenly spread.
 */
record Pace(long startMillis, long firstValue, long rowsPerSecond, long rampUpSeconds) {
    static final long MILLIS_PER_SECOND = 1000;

    /** The first value of a second, counted from the start. */
    long firstOf(long second) {
        long step = rowsPerSecond / (rampUpSeconds + 1);
        long ramp = Math.min(second, rampUpSeconds);
        return firstValue + step * (ramp * (ramp + 1) / 2) + (second - ramp) * rowsPerSecond;
    }

    long rowsOf(long second) {
        return firstOf(second + 1) - firstOf(second);
    }

    /** The second in which a value is due. */
    long secondOf(long value) {
        long steady = firstOf(rampUpSeconds);
        if (value >= steady) {
            return rampUpSeconds + (value - steady) / rowsPerSecond;
        }
        long low = 0;
        long high = rampUpSeconds;
        while (high - low > 1) {
            long middle = (low + high) / 2;
            if (firstOf(middle) <= value) {
                low = middle;
            } else {
                high = middle;
            }
        }
        return low;
    }

    long millisOf(long value) {
        long second = secondOf(value);
        return startMillis
                + second * MILLIS_PER_SECOND
                + (value - firstOf(second)) * MILLIS_PER_SECOND / rowsOf(second);
    }

    /** The first value of the second that is under way. */
    long endOfWholeSeconds(long nowMillis) {
        return firstOf(Math.max(0, nowMillis - startMillis) / MILLIS_PER_SECOND);
    }

    /** The first value whose time is not before this. */
    long endBefore(long nowMillis) {
        long elapsed = Math.max(0, nowMillis - startMillis);
        long second = elapsed / MILLIS_PER_SECOND;
        return firstOf(second)
                + (elapsed % MILLIS_PER_SECOND * rowsOf(second) + MILLIS_PER_SECOND - 1) / MILLIS_PER_SECOND;
    }
}
