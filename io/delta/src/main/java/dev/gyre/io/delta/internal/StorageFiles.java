package dev.gyre.io.delta.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gyre.io.internal.file.Locations;
import dev.gyre.io.parquet.internal.SeekableFile;
import dev.gyre.storage.Storage;
import io.delta.kernel.defaults.engine.fileio.FileIO;
import io.delta.kernel.defaults.engine.fileio.InputFile;
import io.delta.kernel.defaults.engine.fileio.OutputFile;
import io.delta.kernel.defaults.engine.fileio.PositionOutputStream;
import io.delta.kernel.defaults.engine.fileio.SeekableInputStream;
import io.delta.kernel.utils.CloseableIterator;
import io.delta.kernel.utils.FileStatus;
import java.io.BufferedOutputStream;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.FileAlreadyExistsException;
import java.util.Optional;

/** Gives Delta Kernel its files from a {@link Storage}. Kernel knows a missing file by {@link FileNotFoundException}. */
record StorageFiles(Storage storage) implements FileIO {
    @Override
    public CloseableIterator<FileStatus> listFrom(String location) throws IOException {
        String folder = Locations.parent(location);
        existing(folder);
        return Kernel.iterator(storage.list(folder, location.substring(location.lastIndexOf('/') + 1)).stream()
                .filter(entry -> !entry.folder())
                .map(StorageFiles::status)
                .toList());
    }

    @Override
    public FileStatus getFileStatus(String location) throws IOException {
        return status(existing(location));
    }

    @Override
    public String resolvePath(String location) {
        return location;
    }

    /** A folder comes into being with its first file. */
    @Override
    public boolean mkdirs(String location) {
        return true;
    }

    @Override
    public boolean delete(String location) throws IOException {
        boolean existed = storage.stat(location) != null;
        storage.delete(location);
        return existed;
    }

    @Override
    public Optional<String> getConf(String key) {
        return key.equals("parquet.compression") ? Optional.of("SNAPPY") : Optional.empty();
    }

    @Override
    public void copyFileAtomically(String from, String to, boolean overwrite) throws IOException {
        try (InputStream in = storage.read(from)) {
            put(to, in.readAllBytes(), overwrite);
        }
    }

    @Override
    public InputFile newInputFile(String location, long sizeBytes) {
        return new InputFile() {
            @Override
            public long length() throws IOException {
                return existing(location).sizeBytes();
            }

            @Override
            public String path() {
                return location;
            }

            @Override
            public SeekableInputStream newStream() throws IOException {
                existing(location);
                return new Reading(new SeekableFile(storage, location));
            }
        };
    }

    @Override
    public OutputFile newOutputFile(String location) {
        return new OutputFile() {
            @Override
            public String path() {
                return location;
            }

            /** Kernel streams only checkpoints, which {@link Kernel} has it write under a name of their own. */
            @Override
            public PositionOutputStream create(boolean atomically) throws IOException {
                return new Writing(storage.create(location));
            }

            @Override
            public void writeAtomically(CloseableIterator<String> lines, boolean overwrite) throws IOException {
                StringBuilder text = new StringBuilder();
                try (lines) {
                    lines.forEachRemaining(line -> text.append(line).append('\n'));
                }
                put(location, text.toString().getBytes(UTF_8), overwrite);
            }
        };
    }

    private void put(String location, byte[] content, boolean overwrite) throws IOException {
        if (overwrite) {
            storage.put(location, content);
        } else if (!storage.putIfAbsent(location, content)) {
            throw new FileAlreadyExistsException(location);
        }
    }

    private Storage.Entry existing(String location) throws IOException {
        Storage.Entry entry = storage.stat(location);
        if (entry == null) {
            throw new FileNotFoundException(location);
        }
        return entry;
    }

    private static FileStatus status(Storage.Entry entry) {
        return FileStatus.of(entry.location(), entry.sizeBytes(), entry.modifiedMillis());
    }

    private static final class Reading extends SeekableInputStream {
        private final SeekableFile file;

        Reading(SeekableFile file) {
            this.file = file;
        }

        @Override
        public long getPos() {
            return file.position();
        }

        @Override
        public void seek(long position) throws IOException {
            file.seek(position);
        }

        @Override
        public void readFully(byte[] into, int offset, int length) throws IOException {
            if (readNBytes(into, offset, length) < length) {
                throw new EOFException();
            }
        }

        @Override
        public int read() throws IOException {
            return file.read();
        }

        @Override
        public int read(byte[] into, int offset, int length) throws IOException {
            return file.read(into, offset, length);
        }

        @Override
        public void close() throws IOException {
            file.close();
        }
    }

    private static final class Writing extends PositionOutputStream {
        private final Storage.Output file;
        private final OutputStream buffered;
        private long position;
        private boolean closed;

        Writing(Storage.Output file) {
            this.file = file;
            buffered = new BufferedOutputStream(file);
        }

        @Override
        public long getPos() {
            return position;
        }

        @Override
        public void write(int value) throws IOException {
            buffered.write(value);
            position++;
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            buffered.write(bytes, offset, length);
            position += length;
        }

        @Override
        public void close() throws IOException {
            if (!closed) {
                closed = true;
                try (file) {
                    buffered.flush();
                    file.sync();
                }
            }
        }
    }
}
