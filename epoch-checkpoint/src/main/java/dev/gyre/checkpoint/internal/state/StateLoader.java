package dev.gyre.checkpoint.internal.state;

import static java.util.Objects.requireNonNull;

import dev.gyre.checkpoint.internal.memory.MemoryBudget;
import dev.gyre.checkpoint.internal.memory.Native;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Makes a store from the chunks of a snapshot. They go back to their old positions, so the next epoch needs to write
 * only what follows them. Closing it before {@link #finish} frees what was loaded.
 */
public final class StateLoader implements AutoCloseable {
    private static final int BATCH_RECORDS = 64;

    private final LogBounds bounds;
    private final StateStore store;
    private final Key scratch;
    private final Keyspace[] keyspaces = new Keyspace[BATCH_RECORDS];
    private final long[] hashes = new long[BATCH_RECORDS];
    private final long[] positions = new long[BATCH_RECORDS];
    /** As in {@link Prefetcher}. */
    long touched;

    private @Nullable Block block;
    private boolean finished;

    public StateLoader(LogBounds bounds, MemoryBudget budget, int partition) {
        this.bounds = bounds;
        this.store = new StateStore(budget, partition);
        this.scratch = new Key(store.hashSeed);
    }

    /** Takes the next chunk. Returns false if it cannot follow the one before. */
    public boolean load(Chunk chunk, byte[] bytes) {
        if (chunk.end() <= bounds.head()) {
            return true;
        }
        if (block == null || block.start != chunk.blockStart()) {
            if (!isBlock(chunk) || (block != null && block.end() != chunk.blockStart())) {
                return false;
            }
            block = store.log.addBlock(chunk.blockStart(), chunk.blockBytes());
        }
        if (chunk.offset() < 0 || chunk.end() > Math.min(block.end(), bounds.tail())) {
            return false;
        }
        Native.write(bytes, 0, block.addressOf(chunk.start()), chunk.length());
        block.filledTo = chunk.end() == bounds.tail() ? block.end() : chunk.end();
        return true;
    }

    /** Builds the indexes. Call it only once every chunk has passed its checksum: it trusts the records. */
    public StateStore finish() {
        store.log.resume(bounds.head(), bounds.tail());
        store.continueAfter(bounds.sequence());
        replayDeclarations();
        store.catalog.recover();
        for (long position = bounds.head(); position < bounds.tail(); ) {
            position = replayBatch(position);
        }
        store.housekeeper.forgive();
        finished = true;
        return store;
    }

    /** Copies to {@code target}, the store of one of so many partitions, the records of the key groups that it owns. */
    public static void copyKeyGroups(StateStore source, StateStore target, int partition, int partitions) {
        new StateCopy(source, source.names(), List.of(target))
                .copy(group -> KeyGroups.partitionOf(group, partitions) == partition ? 0 : StateCopy.NO_TARGET);
    }

    @Override
    public void close() {
        if (!finished) {
            store.close();
        }
    }

    private static boolean isBlock(Chunk chunk) {
        return chunk.blockBytes() > 0 && (chunk.blockStart() | chunk.blockBytes()) % Log.PAGE_BYTES == 0;
    }

    /** Compaction can move a declaration behind the records that it is for, so declarations get a pass of their own. */
    private void replayDeclarations() {
        for (long position = bounds.head(); position < bounds.tail(); ) {
            long record = store.log.address(position);
            if (LogRecord.kind(record) == LogRecord.PADDING) {
                store.log.countPadding(LogRecord.bytes(record));
            } else if (LogRecord.keyspace(record) == Catalog.OWN_ID) {
                requireNonNull(store.catalog.keyspaceOf(record, position)).replay(position, scratch);
            }
            position += LogRecord.bytes(record);
        }
    }

    /** Replays the next records, whose index slots are fetched together first. Gives the position after them. */
    private long replayBatch(long from) {
        int count = 0;
        long position = from;
        while (position < bounds.tail() && count < BATCH_RECORDS) {
            long record = store.log.address(position);
            Keyspace keyspace =
                    LogRecord.kind(record) == LogRecord.PADDING ? null : store.catalog.keyspaceOf(record, position);
            if (keyspace != null && keyspace.id != Catalog.OWN_ID) {
                keyspaces[count] = keyspace;
                hashes[count] = keyspace.index.hashOf(record);
                positions[count++] = position;
            }
            position += LogRecord.bytes(record);
        }
        for (int index = 0; index < count; index++) {
            touched += keyspaces[index].index.touch(hashes[index]);
        }
        for (int index = 0; index < count; index++) {
            long earlier = keyspaces[index].index.guess(hashes[index]);
            touched += earlier == Log.NONE ? 0 : LogRecord.keyBytes(store.log.address(earlier));
        }
        for (int index = 0; index < count; index++) {
            keyspaces[index].replay(positions[index], scratch);
        }
        return position;
    }
}
