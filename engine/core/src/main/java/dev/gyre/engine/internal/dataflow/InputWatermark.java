package dev.gyre.engine.internal.dataflow;

import dev.gyre.operators.internal.Operator;
import dev.gyre.operators.internal.RowContext;
import dev.gyre.operators.internal.TimedOperator;
import dev.gyre.operators.internal.function.time.Durations;
import dev.gyre.operators.internal.row.Values;
import dev.gyre.operators.internal.stateful.OperatorContext;
import dev.gyre.operators.internal.stateful.StoredLongs;
import dev.gyre.operators.internal.stateful.TimeColumn;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The watermark of one input. As in Spark, a watermark is whole milliseconds and
 * starts in 1970.
 *
 * <pre>
 * state | latest time | latest believable time | clock at the last row |
 * </pre>
 */
public final class InputWatermark {
    private static final Logger LOG = LoggerFactory.getLogger(InputWatermark.class);
    private static final long MILLISECOND = 1_000;
    private static final long BELIEVABLE_SKEW_MICROS = TimeUnit.MINUTES.toMicros(5);
    private static final long WARNING_PAUSE_MICROS = TimeUnit.MINUTES.toMicros(1);
    private static final long NEVER = Long.MIN_VALUE;

    private final Declaration declaration;

    private final long delayMicros;
    private final long maxFutureSkewMicros;
    private final RowContext context;
    private final StoredLongs stored;

    /** The last microsecond of the latest millisecond seen, so that most rows are done with after one comparison. */
    private long latestMicros;

    /** What to fall back to when a restart finds that {@link #latestMicros} came from a bad row. */
    private long believableMicros;

    private long lastRowClockMicros;
    private boolean moved;
    private long futureRows;
    private long futureMicros;
    private long nextWarningClockMicros = NEVER;

    /**
     * A watermark as a query declares it.
     *
     * @param name the column, for messages
     * @param stream the index of the stream that it is reported under
     */
    public record Declaration(String name, int stream, long delayMicros, long maxFutureSkewMicros) {}

    public InputWatermark(Declaration declaration, OperatorContext context) {
        this.declaration = declaration;

        this.delayMicros = wholeMilliseconds(declaration.delayMicros());
        this.maxFutureSkewMicros = declaration.maxFutureSkewMicros();
        this.context = context.rows();
        this.stored = new StoredLongs(context.state(), context.tableName("times"));

        this.latestMicros = stored.get(0, TimedOperator.INITIAL_WATERMARK);
        this.believableMicros = stored.get(1, TimedOperator.INITIAL_WATERMARK);
        this.lastRowClockMicros = stored.get(2, NEVER);
    }

    /** An operator that shows this watermark the times in a column, and passes every row on. */
    public Operator watch(int column, Operator next) {
        return row -> {
            lastRowClockMicros = context.clockMicros();
            // The slot of a null is zero, which moves nothing.
            long timeMicros = row.getLong(column);
            if (timeMicros > latestMicros) {
                advanceTo(timeMicros);
            }
            next.onRow(row);
        };
    }

    private void advanceTo(long timeMicros) {
        long aheadMicros = timeMicros - lastRowClockMicros;
        if (aheadMicros > maxFutureSkewMicros) {
            futureRows++;
            futureMicros = timeMicros;
            return;
        }
        latestMicros = TimeColumn.plus(wholeMilliseconds(timeMicros), MILLISECOND - 1);
        if (aheadMicros <= BELIEVABLE_SKEW_MICROS) {
            believableMicros = latestMicros;
        }
        moved = true;
    }

    /** Whether the watermark may have risen since this was last asked. */
    boolean takeMoved() {
        boolean result = moved;
        moved = false;
        return result;
    }

    int stream() {
        return declaration.stream();
    }

    long watermarkMicros() {
        return wholeMilliseconds(latestMicros) - delayMicros;
    }

    /** How long no row has come. An input that never had one is silent from the first time that this is asked. */
    long silenceMicros(long clockMicros) {
        if (lastRowClockMicros == NEVER) {
            lastRowClockMicros = clockMicros;
        }
        return clockMicros - lastRowClockMicros;
    }

    /** Where the watermark would be if event time had kept pace with the clock since the last row. */
    long watermarkByClock(long clockMicros) {
        return latestMicros == TimedOperator.INITIAL_WATERMARK
                ? TimedOperator.INITIAL_WATERMARK
                : TimeColumn.plus(watermarkMicros(), wholeMilliseconds(silenceMicros(clockMicros)));
    }

    /** Takes a time in which the query did not run out of this input's silence. */
    void excuse(long downtimeMicros) {
        if (lastRowClockMicros != NEVER) {
            lastRowClockMicros += downtimeMicros;
        }
    }

    /** Forgets a time that an earlier run took and {@code maxFutureSkew} would not have. Returns whether it did. */
    boolean lowerIfAheadOf(long clockMicros) {
        long boundMicros = TimeColumn.plus(clockMicros, maxFutureSkewMicros);
        if (wholeMilliseconds(latestMicros) <= boundMicros) {
            return false;
        }
        believableMicros = Math.min(believableMicros, clockMicros);
        LOG.warn(
                "The latest {} was {}, further ahead of the clock than maxFutureSkew allows. It is lowered to {}.",
                declaration.name(),
                Values.instant(wholeMilliseconds(latestMicros)),
                Values.instant(wholeMilliseconds(believableMicros)));
        latestMicros = believableMicros;
        return true;
    }

    /** Called between batches, so that no row waits for the log. */
    void warnOfFutureRows() {
        if (futureRows > 0 && context.clockMicros() >= nextWarningClockMicros) {
            LOG.warn(
                    "{} row(s) did not move the watermark, because their {} was further ahead of the clock than maxFutureSkew ({}). The last had {}. Check the sender's clock and unit of time, or raise maxFutureSkew.",
                    futureRows,
                    declaration.name(),
                    Durations.format(maxFutureSkewMicros),
                    Values.instant(futureMicros));
            futureRows = 0;
            nextWarningClockMicros = context.clockMicros() + WARNING_PAUSE_MICROS;
        }
    }

    void flushState() {
        stored.save(latestMicros, believableMicros, lastRowClockMicros);
    }

    private static long wholeMilliseconds(long micros) {
        return micros - micros % MILLISECOND;
    }
}
