package dev.gyre.query.simulation;

import dev.gyre.checkpoint.internal.journal.JournalDisk;
import dev.gyre.storage.Storage;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.Predicate;
import org.agrona.BitUtil;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * A disk that keeps only what {@link Storage} and {@link JournalDisk} promise. At a power loss, each sector that was not
 * synced is old or new, a file has any length since its last sync, and each name is in any state that it has had since
 * its folder's last sync.
 */
final class SimulatedDisk implements Storage, JournalDisk {
    /** What a name has stood for since its folder was synced, the durable file first. Null is no file. */
    private static final class Name {
        final List<SimulatedFile> history = new ArrayList<>(Collections.singleton(null));

        /** A rename is one step: the old name cannot go unless the new one has come. */
        String renamedTo;

        SimulatedFile file() {
            return history.get(history.size() - 1);
        }

        void sync() {
            history.subList(0, history.size() - 1).clear();
        }
    }

    /** A name that is visible and not yet durable is where a recovery is most easily misled, so more crashes fall there. */
    private static final int DELICATE_MOMENTS = 5;

    private final Fate fate;
    private final SplittableRandom random;
    private final Predicate<String> dropsSync;
    /** In the order of creation, since some names are random and a seed must give the same losses each time. */
    private Map<String, Name> names = new LinkedHashMap<>();

    private Map<String, Name> afterCrash;

    /** The predicate picks files whose syncs do nothing, to show that the simulation would notice. */
    SimulatedDisk(Fate fate, SplittableRandom random, Predicate<String> dropsSync) {
        this.fate = fate;
        this.random = random;
        this.dropsSync = dropsSync;
        fate.onCrash(this::crash);
    }

    /** Goes back to what the crash left, if there was one. */
    void reboot() {
        names = afterCrash == null ? names : afterCrash;
        afterCrash = null;
    }

    /** A durable write, or with null a removal, by someone else than the query. */
    void plant(String location, byte[] content) {
        for (Map<String, Name> disk : afterCrash == null ? List.of(names) : List.of(names, afterCrash)) {
            Name name = new Name();
            name.history.set(0, content == null ? null : new SimulatedFile(content.clone()).sync());
            disk.put(location, name);
        }
    }

    /** The content of each file whose location matches. */
    NavigableMap<String, byte[]> files(Predicate<String> wanted) {
        NavigableMap<String, byte[]> files = new TreeMap<>();
        names.forEach((location, name) -> {
            if (name.file() != null && wanted.test(location)) {
                files.put(location, name.file().content());
            }
        });
        return files;
    }

    @Override
    public Storage.Entry stat(String location) {
        SimulatedFile file = find(location);
        if (file != null) {
            return new Storage.Entry(location, false, file.length, 0);
        }
        return list(location).isEmpty() ? null : new Storage.Entry(location, true, 0, 0);
    }

    @Override
    public List<Storage.Entry> list(String folder) {
        Map<String, Storage.Entry> children = new TreeMap<>();
        String prefix = folder + "/";
        names.forEach((location, name) -> {
            if (name.file() != null && location.startsWith(prefix)) {
                int slash = location.indexOf('/', prefix.length());
                String child = slash < 0 ? location : location.substring(0, slash);
                children.put(child, new Storage.Entry(child, slash >= 0, slash < 0 ? name.file().length : 0, 0));
            }
        });
        return List.copyOf(children.values());
    }

    @Override
    public InputStream read(String location) throws IOException {
        return new ByteArrayInputStream(existing(location).content());
    }

    @Override
    public Storage.Output create(String location) throws IOException {
        SimulatedFile file = new SimulatedFile(new byte[0]);
        needSpace();
        link(location, file);
        return new Storage.Output() {
            @Override
            public void write(int value) throws IOException {
                write(new byte[] {(byte) value}, 0, 1);
            }

            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                file.write(file.length, bytes, offset, length / 2);
                needSpace();
                file.write(file.length, bytes, offset + length / 2, length - length / 2);
            }

            @Override
            public void sync() throws IOException {
                syncContent(location, file);
                syncFolderOf(location);
            }
        };
    }

    @Override
    public void put(String location, byte[] content) throws IOException {
        SimulatedFile file = new SimulatedFile(content.clone());
        syncContent(location, file);
        link(location, file);
        syncFolderOf(location);
    }

    @Override
    public boolean putIfAbsent(String location, byte[] content) throws IOException {
        boolean free = stat(location) == null;
        if (free) {
            put(location, content);
        }
        return free;
    }

    @Override
    public void move(String from, String to) throws IOException {
        needSpace();
        link(to, existing(from));
        if (random.nextBoolean()) {
            link(from, null);
            names.get(from).renamedTo = to;
            syncFolderOf(to);
        } else {
            names.get(to).sync(); // As in an object store, which copies and then deletes.
            fate.pass();
            link(from, null);
        }
    }

    @Override
    public void delete(String location) {
        for (String doomed : List.copyOf(names.keySet())) {
            if ((doomed.equals(location) || doomed.startsWith(location + "/")) && find(doomed) != null) {
                fate.pass();
                link(doomed, null);
            }
        }
    }

    @Override
    public Mapping map(String location, byte[] header, int bytes) throws IOException {
        SimulatedFile file = allocate(location, Arrays.copyOf(header, bytes));
        UnsafeBuffer buffer = new UnsafeBuffer(file.cached);
        return new Mapping() {
            @Override
            public UnsafeBuffer buffer() {
                return buffer;
            }

            @Override
            public void force() throws IOException {
                syncContent(location, file);
            }

            @Override
            public void close() {}
        };
    }

    @Override
    public Segment create(String folder, int expectedBytes) throws IOException {
        String location = folder + "/" + SEGMENT_FILE;
        SimulatedFile file = allocate(location, new byte[2 * expectedBytes]);
        return new Segment() {
            private int end;

            /** As in Chronicle, the length comes last. */
            @Override
            public void append(byte[] document, int offset, int length) {
                file.write(end + Integer.BYTES, document, offset, length);
                fate.pass();
                new UnsafeBuffer(file.cached).putInt(end, length);
                end += Integer.BYTES + BitUtil.align(length, Integer.BYTES);
            }

            @Override
            public void force() throws IOException {
                syncContent(location, file);
            }

            @Override
            public void close() {}
        };
    }

    @Override
    public void force(String location) throws IOException {
        syncContent(location, existing(location));
    }

    @Override
    public boolean losesOnlyToZeros() {
        return true;
    }

    /** The system writes back some of one file, so that a power loss can mix sectors of many ages. */
    void writeBack() {
        List<Name> all = List.copyOf(names.values());
        SimulatedFile file = all.get(random.nextInt(all.size())).file();
        if (file != null) {
            file.writeBack(random);
        }
    }

    private SimulatedFile allocate(String location, byte[] content) throws IOException {
        SimulatedFile file = new SimulatedFile(content);
        needSpace();
        link(location, file);
        needSpace();
        file.sync();
        syncFolderOf(location);
        return file;
    }

    private void crash(Fate.Fault fault) {
        afterCrash = new LinkedHashMap<>();
        if (fault == Fate.Fault.POWER_LOSS) {
            for (Name name : names.values()) {
                if (name.renamedTo != null && random.nextBoolean()) {
                    sync(name);
                } else if (name.renamedTo != null) {
                    name.history.remove(name.history.size() - 1);
                }
            }
        }
        IdentityHashMap<SimulatedFile, SimulatedFile> survivors = new IdentityHashMap<>();
        names.forEach((location, name) -> {
            boolean power = fault == Fate.Fault.POWER_LOSS;
            Name left = new Name();
            left.history.clear();
            left.renamedTo = power ? null : name.renamedTo;
            for (SimulatedFile file : power
                    ? Collections.singleton(name.history.get(random.nextInt(name.history.size())))
                    : name.history) {
                left.history.add(
                        file == null
                                ? null
                                : survivors.computeIfAbsent(
                                        file, old -> power ? old.afterPowerLoss(random) : old.afterKill()));
            }
            if (left.history.stream().anyMatch(Objects::nonNull)) {
                afterCrash.put(location, left);
            }
        });
    }

    private void link(String location, SimulatedFile file) {
        names.computeIfAbsent(location, absent -> new Name()).history.add(file);
    }

    private void syncContent(String location, SimulatedFile file) throws IOException {
        needSpace();
        if (!dropsSync.test(location)) {
            file.sync();
        }
    }

    private void syncFolderOf(String location) throws IOException {
        fate.pass(DELICATE_MOMENTS);
        needSpace();
        String folder = location.substring(0, location.lastIndexOf('/') + 1);
        if (!dropsSync.test(folder)) {
            names.forEach((other, name) -> {
                if (other.startsWith(folder) && other.indexOf('/', folder.length()) < 0) {
                    sync(name);
                }
            });
            names.values().removeIf(name -> name.history.size() == 1 && name.file() == null);
        }
        fate.pass();
    }

    private void sync(Name name) {
        name.sync();
        if (names.containsKey(name.renamedTo)) {
            names.get(name.renamedTo).sync();
        }
        name.renamedTo = null;
    }

    private void needSpace() throws IOException {
        fate.pass();
        if (fate.diskIsFull()) {
            throw new IOException("No space left on device");
        }
    }

    private SimulatedFile find(String location) {
        Name name = names.get(location);
        return name == null ? null : name.file();
    }

    private SimulatedFile existing(String location) throws NoSuchFileException {
        SimulatedFile file = find(location);
        if (file == null) {
            throw new NoSuchFileException(location);
        }
        return file;
    }
}
