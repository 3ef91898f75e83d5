package dev.gyre.engine.internal.runtime.table;

import static java.util.Objects.requireNonNull;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;
import dev.gyre.checkpoint.internal.epoch.Checkpoint;
import dev.gyre.checkpoint.internal.epoch.StoredFile;
import dev.gyre.operators.internal.Operator;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.SliceBuilder;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.agrona.CloseHelper;
import org.agrona.collections.Long2LongHashMap;
import org.agrona.collections.LongArrayList;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a static table's rows in the checkpoint. Rows are grouped in chunks that end where their content says so, which
 * means that a change disturbs only its own chunk. Each file lists a version's chunks, and refers to the version before
 * for those that are the same.
 *
 * <pre>
 * file   | step | ... | 0: 4 |
 * step   | length: 4 | chunk |  or  | -1 - the chunk's number in the version before: 4 |
 * chunk  | length: 4 | row | ...
 * </pre>
 */
final class TableCopy {
    private static final Hasher64 HASH = Hashing.komihash5_0();
    private static final int BOUNDARY_MASK = 31;
    private static final int LONGEST_CHUNK_BYTES = 1 << 16;
    private static final int MOST_FILES = 16;

    private final Checkpoint checkpoint;

    TableCopy(Checkpoint checkpoint) {
        this.checkpoint = checkpoint;
    }

    /** Stores the rows, and gives the files of the new version. */
    List<StoredFile> write(List<StoredFile> before, Consumer<Operator> rows) throws IOException {
        long changes = before.stream().skip(1).mapToLong(StoredFile::sizeBytes).sum();
        boolean afresh = before.isEmpty()
                || before.size() >= MOST_FILES
                || changes > before.get(0).sizeBytes();
        List<StoredFile> files = new ArrayList<>(afresh ? List.of() : before);
        LongArrayList known = new LongArrayList();
        forEachChunk(files, chunk -> known.addLong(HASH.hashBytesToLong(chunk)));
        files.add(checkpoint.attach("table", file -> {
            ChunkWriter writer = new ChunkWriter(new DataOutputStream(file), known);
            rows.accept(writer);
            writer.finish();
        }));
        return files;
    }

    void discardNewest(List<StoredFile> files) {
        checkpoint.release(files.get(files.size() - 1));
    }

    void read(List<StoredFile> files, int columns, Operator rows) throws IOException {
        BinaryRow row = new BinaryRow(columns);
        forEachChunk(files, chunk -> {
            UnsafeBuffer bytes = new UnsafeBuffer(chunk);
            for (int at = 0; at < chunk.length; at += Integer.BYTES + bytes.getInt(at)) {
                rows.onRow(row.wrap(bytes, at + Integer.BYTES, bytes.getInt(at)));
            }
        });
    }

    private void forEachChunk(List<StoredFile> files, Consumer<byte[]> chunks) throws IOException {
        List<InputStream> open = new ArrayList<>();
        try {
            ChunkReader version = null;
            for (StoredFile file : files) {
                open.add(checkpoint.read(file));
                version = new ChunkReader(new DataInputStream(open.get(open.size() - 1)), version);
            }
            for (byte[] chunk = version == null ? null : version.next();
                    chunk != null;
                    chunk = requireNonNull(version).next()) {
                chunks.accept(chunk);
            }
        } finally {
            CloseHelper.closeAll(open);
        }
    }

    private static final class ChunkReader {
        private final DataInputStream file;
        private final @Nullable ChunkReader before;
        private int given;

        ChunkReader(DataInputStream file, @Nullable ChunkReader before) {
            this.file = file;
            this.before = before;
        }

        byte @Nullable [] next() throws IOException {
            int step = file.readInt();
            given++;
            if (step >= 0) {
                return step == 0 ? null : file.readNBytes(step);
            }
            ChunkReader older = requireNonNull(before);
            while (older.given < -1 - step) {
                older.next();
            }
            return older.next();
        }
    }

    /** It refers to older chunks only in their order, so that all files can be read as streams. */
    private static final class ChunkWriter implements Operator {
        private final DataOutputStream file;
        private final LongArrayList known;
        private final Long2LongHashMap numbers = new Long2LongHashMap(-1);
        private final SliceBuilder chunk = new SliceBuilder(Integer.MAX_VALUE);
        private int nextKnown;

        ChunkWriter(DataOutputStream file, LongArrayList known) {
            this.file = file;
            this.known = known;
            for (int number = known.size() - 1; number >= 0; number--) {
                numbers.put(known.getLong(number), number);
            }
        }

        @Override
        public void onRow(BinaryRow row) {
            int at = chunk.extend(Integer.BYTES);
            chunk.append(row.buffer(), row.offset(), row.length()).buffer().putInt(at, row.length());
            long hash = HASH.hashBytesToLong(chunk.buffer().byteArray(), at, chunk.length() - at);
            if ((hash & BOUNDARY_MASK) == 0 || chunk.length() >= LONGEST_CHUNK_BYTES) {
                endChunk();
            }
        }

        private void endChunk() {
            long hash = HASH.hashBytesToLong(chunk.buffer().byteArray(), 0, chunk.length());
            int number =
                    nextKnown < known.size() && known.getLong(nextKnown) == hash ? nextKnown : (int) numbers.get(hash);
            try {
                if (number >= nextKnown) {
                    file.writeInt(-1 - number);
                    nextKnown = number + 1;
                } else {
                    file.writeInt(chunk.length());
                    file.write(chunk.buffer().byteArray(), 0, chunk.length());
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            chunk.clear();
        }

        void finish() throws IOException {
            if (chunk.length() > 0) {
                endChunk();
            }
            file.writeInt(0);
            file.flush();
        }
    }
}
