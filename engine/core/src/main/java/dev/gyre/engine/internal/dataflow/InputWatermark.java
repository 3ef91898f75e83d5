package dev.gyre.engine.internal.dataflow;

import dev.gyre.checkpoint.internal.state.StateCursor;
import dev.gyre.operators.internal.Operator;
import dev.gyre.operators.internal.RowContext;
import dev.gyre.operators.internal.Settings;
import dev.gyre.operators.internal.TimedOperator;
import dev.gyre.operators.internal.function.time.Durations;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.Values;
import dev.gyre.operators.internal.stateful.OperatorContext;
import dev.gyre.operators.internal.stateful.RunTaker;
import dev.gyre.operators.internal.stateful.StoredLongs;
import dev.gyre.operators.internal.stateful.TimeColumn;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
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
    private final Settings settings;
    private final StoredLongs stored;
    private final Supplier<StateCursor> storedPartitions;
    private @Nullable PartitionTimes partitions;

    /** The last microsecond of the latest millisecond seen, so that most rows are done with after one comparison. */
    private long latestMicros;

    /** The first microsecond of that millisecond. */
    private long latestStartMicros;

    /** What to fall back to when a restart finds that {@link #latestMicros} came from a bad row. */
    private long believableMicros;

    private final TimeSummary times = new TimeSummary();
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
     * @param alone whether it watches no other stream
     */
    public record Declaration(String name, int stream, boolean alone, long delayMicros, long maxFutureSkewMicros) {}

    public InputWatermark(Declaration declaration, OperatorContext context) {
        this.declaration = declaration;

        this.delayMicros = wholeMilliseconds(declaration.delayMicros());
        this.maxFutureSkewMicros = declaration.maxFutureSkewMicros();
        this.context = context.rows();
        this.settings = context.settings();
        this.stored = new StoredLongs(context.state(), context.tableName("times"));

        String partitionsTable = context.tableName("partitions");
        this.storedPartitions = () -> context.state().table(partitionsTable).cursor();
        this.latestMicros = stored.get(0, TimedOperator.INITIAL_WATERMARK);
        this.latestStartMicros = wholeMilliseconds(latestMicros);
        this.believableMicros = stored.get(1, TimedOperator.INITIAL_WATERMARK);
        this.lastRowClockMicros = stored.get(2, NEVER);
    }

    /** An operator that shows this watermark the times in a column. */
    public Operator watch(int column) {
        return row -> {
            lastRowClockMicros = context.clockMicros();
            // The slot of a null is zero, which moves nothing.
            long timeMicros = row.getLong(column);
            if (timeMicros != 0 || !row.isNull(column)) {
                times.add(timeMicros);
            }
            if (partitions != null) {
                watchPartition(partitions, timeMicros);
            } else if (timeMicros > latestMicros) {
                moved |= advanceTo(timeMicros);
            }
        };
    }

    /**
     * Watches the first of some rows that lie at even steps, as far as an operator can take them in one run, and gives their number. None
     * of those is behind the watermark that the rows before it leave.
     */
    int watchRun(BinaryRow first, int stride, int count, RunTaker taker) {
        long clockMicros = context.clockMicros();
        long from = Math.max(1, taker.fromMicros()); // The slot of a null is zero.
        long skewMicros = from - clockMicros > BELIEVABLE_SKEW_MICROS
                ? maxFutureSkewMicros
                : Math.min(maxFutureSkewMicros, BELIEVABLE_SKEW_MICROS);
        long until = Math.min(
                Math.min(taker.untilMicros(), TimeColumn.plus(taker.dueMicros(), delayMicros)),
                TimeColumn.plus(clockMicros, skewMicros));
        int slot = BinaryRow.nullBytes(first.size()) + taker.timeColumn() * Long.BYTES;
        long latest = from;
        int rows = 0;
        for (; rows < count && partitions == null; rows++) {
            long timeMicros = first.word(rows * stride + slot);
            if (timeMicros < from || timeMicros >= until || timeMicros < latest - delayMicros) {
                break;
            }
            latest = Math.max(latest, timeMicros);
            times.add(timeMicros);
        }
        if (rows > 0) {
            lastRowClockMicros = clockMicros;
            moved |= latest > latestMicros && advanceTo(latest);
        }
        return rows;
    }

    private void watchPartition(PartitionTimes split, long timeMicros) {
        if (timeMicros > split.onRow() && (timeMicros <= latestMicros || advanceTo(timeMicros))) {
            moved |= split.advanceTo(endOfMillisecond(timeMicros));
        }
    }

    /** Tells whether the time was taken. */
    private boolean advanceTo(long timeMicros) {
        long aheadMicros = timeMicros - lastRowClockMicros;
        if (aheadMicros > maxFutureSkewMicros) {
            futureRows++;
            futureMicros = timeMicros;
            return false;
        }
        latestStartMicros = wholeMilliseconds(timeMicros);
        latestMicros = TimeColumn.plus(latestStartMicros, MILLISECOND - 1);
        if (aheadMicros <= BELIEVABLE_SKEW_MICROS) {
            believableMicros = latestMicros;
        }
        return true;
    }

    boolean watchesOnly(int stream) {
        return declaration.alone() && declaration.stream() == stream;
    }

    /** From now on it keeps a time for each partition. */
    Partitions split() {
        partitions = new PartitionTimes(storedPartitions.get(), context, latestMicros);
        return partitions;
    }

    /** Whether the watermark may have risen since this was last asked. */
    boolean takeMoved() {
        boolean result = moved;
        moved = false;
        return result;
    }

    TimeSummary times() {
        return times;
    }

    int stream() {
        return declaration.stream();
    }

    long watermarkMicros() {
        return latestStartMicros - delayMicros;
    }

    /** The watermark of the slowest partition that is not idle or, without one, of the input as a whole. */
    long slowestWatermarkMicros(long idleTimeoutMicros) {
        return partitions == null
                ? watermarkMicros()
                : wholeMilliseconds(partitions.lowestMicros(idleTimeoutMicros, latestMicros)) - delayMicros;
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
        if (partitions != null) {
            partitions.excuse(downtimeMicros);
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
                settings.shown(Values.instant(wholeMilliseconds(latestMicros))),
                Values.instant(wholeMilliseconds(believableMicros)));
        latestMicros = believableMicros;
        latestStartMicros = wholeMilliseconds(latestMicros);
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
                    settings.shown(Values.instant(futureMicros)));
            futureRows = 0;
            nextWarningClockMicros = context.clockMicros() + WARNING_PAUSE_MICROS;
        }
    }

    void flushState() {
        stored.save(latestMicros, believableMicros, lastRowClockMicros);
        if (partitions != null) {
            partitions.flushState();
        }
    }

    private static long endOfMillisecond(long micros) {
        return TimeColumn.plus(wholeMilliseconds(micros), MILLISECOND - 1);
    }

    private static long wholeMilliseconds(long micros) {
        return micros - micros % MILLISECOND;
    }
}
