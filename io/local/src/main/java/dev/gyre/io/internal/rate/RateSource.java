package dev.gyre.io.internal.rate;

import dev.gyre.connector.Source;
import dev.gyre.connector.Split;
import dev.gyre.connector.SplitReader;
import java.time.Duration;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;

/**
 * Gives a micro-batch the rows of whole seconds, as Spark does, and a continuous query each row when it is due. A split
 * carries its pace, so it gives the same rows after the options have changed.
 *
 * <pre>
 * from to startMillis firstValue rowsPerSecond rampUpSeconds
 * </pre>
 */
final class RateSource implements Source {
    private static final String KEY = "rate";

    private final InstantSource clock;
    private Pace pace;
    private long next;
    private long limit = Long.MAX_VALUE;

    RateSource(long rowsPerSecond, long rampUpSeconds, InstantSource clock) {
        this.clock = clock;
        pace = new Pace(clock.millis(), 0, rowsPerSecond, rampUpSeconds);
    }

    @Override
    public String identity() {
        return KEY;
    }

    @Override
    public void skip(Split split) {
        long[] numbers = Series.numbers(split);
        if (numbers[1] >= next) {
            Pace before = pace(numbers);
            next = numbers[1];
            boolean same =
                    before.rowsPerSecond() == pace.rowsPerSecond() && before.rampUpSeconds() == pace.rampUpSeconds();
            pace = same ? before : new Pace(clock.millis(), next, pace.rowsPerSecond(), pace.rampUpSeconds());
        }
    }

    @Override
    public List<Split> positions() {
        return List.of(splitUpTo(next));
    }

    @Override
    public void limitToAvailable() {
        limit = pace.endOfWholeSeconds(clock.millis());
    }

    @Override
    public List<Split> discover() {
        return take(pace.endOfWholeSeconds(clock.millis()));
    }

    @Override
    public boolean awaitable() {
        return limit == Long.MAX_VALUE;
    }

    @Override
    public List<Split> await(Duration timeout) {
        if (timeout.isZero()) {
            // A query that asks whether it has caught up would never hear so from a fast source.
            return discover();
        }
        long untilDueMillis = pace.millisOf(next) + 1 - clock.millis();
        LockSupport.parkNanos(Math.min(timeout.toNanos(), TimeUnit.MILLISECONDS.toNanos(untilDueMillis)));
        return take(pace.endBefore(clock.millis()));
    }

    private List<Split> take(long due) {
        long end = Math.min(due, limit);
        if (end <= next) {
            return List.of();
        }
        Split split = splitUpTo(end);
        next = end;
        return List.of(split);
    }

    private Split splitUpTo(long end) {
        return Series.split(
                KEY, next, end, pace.startMillis(), pace.firstValue(), pace.rowsPerSecond(), pace.rampUpSeconds());
    }

    @Override
    public SplitReader read(Split split) {
        long[] numbers = Series.numbers(split);
        return new Series(numbers[0], numbers[1], pace(numbers)::millisOf);
    }

    private static Pace pace(long[] numbers) {
        return new Pace(numbers[2], numbers[3], numbers[4], numbers[5]);
    }
}
