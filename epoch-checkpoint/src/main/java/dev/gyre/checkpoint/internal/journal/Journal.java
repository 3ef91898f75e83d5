package dev.gyre.checkpoint.internal.journal;

import dev.gyre.checkpoint.internal.CheckpointException;
import dev.gyre.storage.Storage;
import java.io.IOException;
import java.io.InputStream;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;

/**
 * The folder that keeps a query's input since its last epochs.
 *
 * <pre>
 * GENERATION/start              a record of one entry: how the input is kept (the tag), and the engine's description
 * GENERATION/ring               see RingFile
 * GENERATION/segment-POSITION/  a Chronicle queue of the records from that position on
 * GENERATION/plan-POSITION      a record of the micro-batch that begins at that position
 * </pre>
 *
 * A generation exists once its start file does, which is written last. No file of an earlier generation is written to.
 */
public final class Journal {
    private static final String SEGMENT = "segment-";
    private static final String PLAN = "plan-";

    private final Storage storage;
    private final JournalDisk disk;
    private final String folder;

    public Journal(Storage storage, JournalDisk disk, String folder) {
        this.storage = storage;
        this.disk = disk;
        this.folder = folder;
    }

    /** The numbers of the generations, in order. */
    public List<Long> generations() throws IOException {
        List<Long> begun = new ArrayList<>();
        for (long number : numbered(folder, "")) {
            if (storage.stat(start(number)) != null) {
                begun.add(number);
            }
        }
        return begun;
    }

    @SuppressWarnings("EnumOrdinal")
    public Generation generation(long number) throws IOException {
        JournalRecords.Cursor record = readRecord(start(number));
        Entry entry = new Entry();
        record.next(entry);
        return new Generation(
                number, record.firstPosition(), Generation.Keeping.values()[entry.tag()], entry.toBytes());
    }

    /**
     * Writes again the records that a generation wrote last. A process that died may have left them visible but not yet
     * durable, and a second recovery must find what this one acts on.
     */
    public void settle(long generation) throws IOException {
        put(start(generation), readAll(start(generation)));
        List<Long> plans = numbered(folder(generation), PLAN);
        if (!plans.isEmpty()) {
            String last = plan(generation, plans.get(plans.size() - 1));
            put(last, readAll(last));
        }
    }

    /** Durably begins a generation. If it keeps rows, gives its ring. */
    @SuppressWarnings("EnumOrdinal")
    public @Nullable RingFile begin(Generation generation, Slots.Shape shape) throws IOException {
        storage.delete(folder(generation.number()));
        RingFile ring = null;
        try {
            ring = generation.keeping().rows() ? RingFile.create(disk, ring(generation.number()), shape) : null;
            JournalRecords.Builder record = new JournalRecords.Builder();
            record.add(new Entry().wrap(generation.keeping().ordinal(), generation.description()));
            putRecord(start(generation.number()), record, generation.firstPosition());
            return ring;
        } catch (IOException e) {
            CloseHelper.close(ring);
            throw failed(generation.number(), e);
        } catch (RuntimeException e) {
            CloseHelper.close(ring);
            throw e;
        }
    }

    /** A writer whose segments have a size between the two. */
    public JournalWriter writer(Generation generation, int leastBytes, int mostBytes) {
        return new JournalWriter(this, disk, generation, leastBytes, mostBytes);
    }

    /** Reads a generation that kept rows, from its first position or from one that follows a barrier. */
    public JournalReader reader(Generation generation, long position) throws IOException {
        return new JournalReader(this, storage, disk, generation, position);
    }

    /** Durably records the micro-batch that is about to begin at a position. */
    public void putPlan(long generation, long position, JournalRecords.Builder plan) throws IOException {
        putRecord(plan(generation, position), plan, position);
    }

    /** The micro-batch that began at a position, or null if none did. */
    public JournalRecords.@Nullable Cursor readPlan(long generation, long position) throws IOException {
        boolean planned = numbered(folder(generation), PLAN).stream().anyMatch(start -> start >= position);
        return planned ? readRecord(plan(generation, position)) : null;
    }

    /** Deletes what holds only earlier input. */
    public void discardBefore(long generation, long position) throws IOException {
        for (long number : numbered(folder, "")) {
            if (number < generation) {
                storage.delete(folder(number));
            }
        }
        List<Long> segments = segments(generation);
        for (int i = 0; i + 1 < segments.size() && segments.get(i + 1) <= position; i++) {
            storage.delete(segment(generation, segments.get(i)));
        }
        for (long start : numbered(folder(generation), PLAN)) {
            if (start < position) {
                storage.delete(plan(generation, start));
            }
        }
    }

    /** The error for input that should be in a generation and is not. */
    public CheckpointException incomplete(long generation, String problem) {
        return damaged(folder(generation), problem);
    }

    List<Long> segments(long generation) throws IOException {
        return numbered(folder(generation), SEGMENT);
    }

    String segment(long generation, long position) {
        return folder(generation) + "/" + SEGMENT + position;
    }

    String ring(long generation) {
        return folder(generation) + "/ring";
    }

    byte[] readAll(String location) throws IOException {
        if (storage.stat(location) == null) {
            throw damaged(location, "is missing");
        }
        try (InputStream in = storage.read(location)) {
            return in.readAllBytes();
        }
    }

    static CheckpointException damaged(String location, String problem) {
        return new CheckpointException(
                CheckpointException.DAMAGED,
                ("The journal's %s %s, so input that Gyre accepted cannot be replayed. Restore the checkpoint from a"
                                + " copy, or start on a new checkpointLocation and send the input again.")
                        .formatted(location, problem));
    }

    CheckpointException failed(long generation, IOException cause) {
        return CheckpointException.failed("write the journal in", folder(generation), cause);
    }

    String folder(long generation) {
        return folder + "/" + generation;
    }

    private String start(long generation) {
        return folder(generation) + "/start";
    }

    private String plan(long generation, long position) {
        return folder(generation) + "/" + PLAN + position;
    }

    private void putRecord(String location, JournalRecords.Builder record, long position) {
        put(location, Arrays.copyOf(record.finish(position, position), record.length()));
    }

    private void put(String location, byte[] content) {
        try {
            storage.put(location, content);
        } catch (IOException e) {
            throw CheckpointException.failed("write", location, e);
        }
    }

    private JournalRecords.Cursor readRecord(String location) throws IOException {
        JournalRecords.Cursor record = JournalRecords.Cursor.of(readAll(location));
        if (record == null) {
            throw damaged(location, "fails its checksum");
        }
        return record;
    }

    private List<Long> numbered(String parent, String prefix) throws IOException {
        return storage.list(parent).stream()
                .map(Storage.Entry::name)
                .filter(name -> name.matches(prefix + "[0-9]{1,18}"))
                .map(name -> Long.valueOf(name.substring(prefix.length())))
                .sorted()
                .toList();
    }
}
