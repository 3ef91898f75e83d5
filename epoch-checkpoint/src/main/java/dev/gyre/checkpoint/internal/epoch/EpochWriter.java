package dev.gyre.checkpoint.internal.epoch;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * One epoch on its way to the storage. It has no thread: whoever commits epochs calls {@link #doWork} until that returns
 * 0, then {@link #commit}, and in any case {@link #close}. After a failure it can only be closed.
 */
public final class EpochWriter implements AutoCloseable {
    private final Checkpoint checkpoint;
    private final long epoch;
    private final List<LogWriter> logs;
    private final ChunkBuffer buffer;
    private final Map<String, byte[]> sections = new HashMap<>();
    private final Set<StoredFile> attachments = new LinkedHashSet<>();
    private int durableLogs;
    /** False after a failure too, since a write or an fsync that has failed is never tried again. */
    private boolean usable = true;

    private boolean closed;

    EpochWriter(Checkpoint checkpoint, long epoch, List<LogWriter> logs, ChunkBuffer buffer) {
        this.checkpoint = checkpoint;
        this.epoch = epoch;
        this.logs = logs;
        this.buffer = buffer;
    }

    /** Puts bytes in the manifest, which is written whole each epoch. What is large belongs in an attachment. */
    public void section(String name, byte[] content) {
        sections.put(name, content.clone());
    }

    /** Makes an attachment live for as long as this epoch. */
    public void keep(StoredFile attachment) {
        attachments.add(attachment);
    }

    /** Writes up to 64 KiB of state, or syncs one file. Returns 0 once the state is durable. */
    public int doWork() {
        requireUsable();
        usable = false;
        while (durableLogs < logs.size() && !logs.get(durableLogs).step(buffer)) {
            durableLogs++;
        }
        usable = true;
        return durableLogs < logs.size() ? 1 : 0;
    }

    /** The size of the state files that this epoch has added so far. */
    public long writtenBytes() {
        return logs.stream().mapToLong(LogWriter::writtenBytes).sum();
    }

    /** Writes what is left, then the manifest and the head. If this throws, the epoch may be committed or not. */
    public Manifest commit() {
        while (doWork() > 0) {
            // Each call is one more step.
        }
        usable = false;
        List<StoredLog> stored = logs.stream().map(LogWriter::result).toList();
        Manifest manifest = new Manifest(checkpoint.id(), epoch, stored, sections, attachments);
        checkpoint.commit(manifest, logs.stream().map(LogWriter::lineage).toList());
        return manifest;
    }

    /** Lets go of the snapshots. The files of an epoch that was not committed are left for the next start to find. */
    @Override
    public void close() {
        if (!closed) {
            closed = true;
            usable = false;
            logs.forEach(LogWriter::close);
            checkpoint.landed();
        }
    }

    private void requireUsable() {
        if (!usable) {
            throw new IllegalStateException("Epoch " + epoch + " has failed, is committed or is closed");
        }
    }
}
