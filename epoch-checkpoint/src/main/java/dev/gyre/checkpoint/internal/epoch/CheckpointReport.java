package dev.gyre.checkpoint.internal.epoch;

import static java.util.Objects.requireNonNull;

import dev.gyre.checkpoint.internal.CheckpointException;
import dev.gyre.checkpoint.internal.memory.MemoryBudget;
import dev.gyre.checkpoint.internal.state.NamedState;
import dev.gyre.checkpoint.internal.state.StateStore;
import dev.gyre.storage.Storage;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What a checkpoint holds, and whether it is whole. Making a report reads every file and restores every epoch. It writes
 * nothing there and takes no lock, so a running query may delete a file from under it.
 *
 * @param epochs newest first
 */
public record CheckpointReport(UUID id, int formatVersion, List<Epoch> epochs) {
    private static final long MEMORY_BYTES = 256L << 20;

    /**
     * One committed epoch.
     *
     * @param manifest null if it cannot be read
     * @param problems a sentence for each damaged file, which names it
     */
    public record Epoch(long number, @Nullable Manifest manifest, List<Table> tables, List<String> problems) {}

    /** A table or timer queue, summed over the partitions. */
    public record Table(String name, long rows, long bytes) {
        Table plus(Table other) {
            return new Table(name, rows + other.rows, bytes + other.bytes);
        }
    }

    /** Throws if the folder is no checkpoint, or its head cannot be read. */
    public static CheckpointReport of(Storage storage, String location) {
        Folder folder = new Folder(storage, location);
        Head head = Head.read(folder);
        if (head == null) {
            throw new CheckpointException(
                    CheckpointException.FOREIGN,
                    "There is no checkpoint in " + location
                            + ". Give the folder that was a query's checkpointLocation.");
        }
        List<Epoch> epochs =
                head.commits().stream().map(commit -> inspect(folder, commit)).toList();
        return new CheckpointReport(head.id(), Checkpoint.FORMAT_VERSION, epochs);
    }

    public boolean isWhole() {
        return epochs.stream().allMatch(epoch -> epoch.problems().isEmpty());
    }

    private static Epoch inspect(Folder folder, Head.Commit commit) {
        Manifest manifest;
        try {
            manifest = Manifest.read(folder, commit.manifest());
        } catch (CheckpointException damaged) {
            return new Epoch(commit.epoch(), null, List.of(), List.of(damaged.reason()));
        }
        List<String> problems = new ArrayList<>();
        for (StoredFile file : manifest.files()) {
            try {
                folder.verify(file);
            } catch (CheckpointException damaged) {
                problems.add(damaged.reason());
            }
        }
        return new Epoch(commit.epoch(), manifest, problems.isEmpty() ? tables(folder, manifest) : List.of(), problems);
    }

    private static List<Table> tables(Folder folder, Manifest manifest) {
        Map<String, Table> tables = new TreeMap<>();
        for (StoredLog log : manifest.logs()) {
            try (StateStore store = log.load(folder, new MemoryBudget(MEMORY_BYTES, Long.MAX_VALUE), 0)) {
                for (String name : store.names()) {
                    NamedState state = requireNonNull(store.find(name));
                    tables.merge(name, new Table(name, state.rows(), state.bytes()), Table::plus);
                }
            }
        }
        return List.copyOf(tables.values());
    }
}
