package dev.gyre.engine.internal.runtime.testing;

import static java.util.Objects.requireNonNull;

import dev.gyre.checkpoint.internal.journal.Entry;
import dev.gyre.engine.internal.dataflow.Output;
import dev.gyre.storage.Storage;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.NoSuchFileException;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Files on the heap, for a checkpoint that need only outlive a query. */
final class MemoryStorage implements Storage {
    private final NavigableMap<String, ByteArrayOutputStream> files = new TreeMap<>();

    @Override
    public synchronized @Nullable Entry stat(String location) {
        ByteArrayOutputStream file = files.get(location);
        if (file != null) {
            return new Entry(location, false, file.size(), 0);
        }
        return below(location).isEmpty() ? null : new Entry(location, true, 0, 0);
    }

    @Override
    public synchronized List<Entry> list(String folder) {
        return below(folder).keySet().stream()
                .map(location -> location.indexOf('/', folder.length() + 1) < 0
                        ? location
                        : location.substring(0, location.indexOf('/', folder.length() + 1)))
                .distinct()
                .sorted()
                .map(child -> requireNonNull(stat(child)))
                .toList();
    }

    @Override
    public synchronized InputStream read(String location) throws IOException {
        return new ByteArrayInputStream(file(location).toByteArray());
    }

    @Override
    public synchronized Output create(String location) {
        ByteArrayOutputStream file = new ByteArrayOutputStream();
        files.put(location, file);
        return new Output() {
            @Override
            public void write(int value) {
                file.write(value);
            }

            @Override
            public void write(byte[] bytes, int offset, int length) {
                file.write(bytes, offset, length);
            }

            @Override
            public void sync() {}
        };
    }

    @Override
    public synchronized void put(String location, byte[] content) throws IOException {
        create(location).write(content);
    }

    @Override
    public synchronized boolean putIfAbsent(String location, byte[] content) throws IOException {
        boolean free = stat(location) == null;
        if (free) {
            put(location, content);
        }
        return free;
    }

    @Override
    public synchronized void move(String from, String to) throws IOException {
        files.put(to, file(from));
        files.remove(from);
    }

    @Override
    public synchronized void delete(String location) {
        files.remove(location);
        below(location).clear();
    }

    private ByteArrayOutputStream file(String location) throws NoSuchFileException {
        ByteArrayOutputStream file = files.get(location);
        if (file == null) {
            throw new NoSuchFileException(location);
        }
        return file;
    }

    private Map<String, ByteArrayOutputStream> below(String folder) {
        return files.subMap(folder + '/', folder + (char) ('/' + 1));
    }
}
