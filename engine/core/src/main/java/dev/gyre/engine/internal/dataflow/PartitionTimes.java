package dev.gyre.engine.internal.dataflow;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gyre.checkpoint.internal.state.StateCursor;
import dev.gyre.operators.internal.RowContext;
import dev.gyre.operators.internal.TimedOperator;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The latest event time of each partition of one input.
 *
 * <pre>
 * state | the partition's name | latest time: 8 | clock at its last row: 8 |
 * </pre>
 */
final class PartitionTimes implements Partitions {
    private static final int VALUE_BYTES = 2 * Long.BYTES;

    private final StateCursor stored;
    private final RowContext context;
    private final Map<String, Partition> byName = new HashMap<>();
    private final List<Partition> all = new ArrayList<>();
    private Partition selected = new Partition("", Long.MAX_VALUE, 0);

    /** Which partition held the others back when that was last asked. While it stands still, so does the watermark. */
    private @Nullable Partition slowest;

    /** No stored time is taken to be later than the input's own, which a restart may have lowered. */
    PartitionTimes(StateCursor stored, RowContext context, long latestMicros) {
        this.stored = stored;
        this.context = context;
        stored.scan();
        while (stored.next()) {
            String name =
                    stored.key().getStringWithoutLengthUtf8(0, stored.key().capacity());
            keep(new Partition(
                    name,
                    Math.min(latestMicros, stored.value().getLong(0)),
                    stored.value().getLong(Long.BYTES)));
        }
    }

    @Override
    public void add(String name) {
        named(name);
    }

    @Override
    public void select(String name) {
        selected = named(name);
    }

    @Override
    public void remove(String name) {
        Partition gone = byName.remove(name);
        if (gone != null) {
            all.remove(gone);
            if (stored.find(gone.key, 0, gone.key.capacity())) {
                stored.delete();
            }
        }
    }

    private Partition named(String name) {
        Partition known = byName.get(name);
        return known != null
                ? known
                : keep(new Partition(name, TimedOperator.INITIAL_WATERMARK, context.clockMicros()));
    }

    private Partition keep(Partition partition) {
        byName.put(partition.name, partition);
        all.add(partition);
        return partition;
    }

    /** Notes a row of the selected partition, and gives the latest time before it. */
    long onRow() {
        selected.lastRowClockMicros = context.clockMicros();
        return selected.latestMicros;
    }

    /** Moves the selected partition on, and tells whether the lowest time may have risen. */
    boolean advanceTo(long latestMicros) {
        selected.latestMicros = latestMicros;
        return slowest == null || slowest == selected;
    }

    /** The lowest of the latest times of the partitions that are not idle, or the bound if none is lower. */
    long lowestMicros(long idleTimeoutMicros, long boundMicros) {
        slowest = null;
        for (int i = 0; i < all.size(); i++) {
            Partition partition = all.get(i);
            if (context.clockMicros() - partition.lastRowClockMicros < idleTimeoutMicros
                    && (slowest == null || partition.latestMicros < slowest.latestMicros)) {
                slowest = partition;
            }
        }
        return slowest == null ? boundMicros : Math.min(boundMicros, slowest.latestMicros);
    }

    /** Takes a time in which the query did not run out of each partition's silence. */
    void excuse(long downtimeMicros) {
        all.forEach(partition -> partition.lastRowClockMicros += downtimeMicros);
    }

    void flushState() {
        for (Partition partition : all) {
            stored.findOrCreate(partition.key, 0, partition.key.capacity(), VALUE_BYTES);
            stored.value().putLong(0, partition.latestMicros);
            stored.value().putLong(Long.BYTES, partition.lastRowClockMicros);
        }
    }

    private static final class Partition {
        final String name;
        final UnsafeBuffer key;
        long latestMicros;
        long lastRowClockMicros;

        Partition(String name, long latestMicros, long lastRowClockMicros) {
            this.name = name;
            this.latestMicros = latestMicros;
            this.lastRowClockMicros = lastRowClockMicros;
            key = new UnsafeBuffer(name.getBytes(UTF_8));
        }
    }
}
