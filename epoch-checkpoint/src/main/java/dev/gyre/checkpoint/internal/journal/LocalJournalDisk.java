package dev.gyre.checkpoint.internal.journal;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.MappedByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.agrona.BufferUtil;
import org.agrona.concurrent.UnsafeBuffer;

/** The journal's files on a local disk: a mapped file for the ring, and a Chronicle queue for each segment. */
public final class LocalJournalDisk implements JournalDisk {
    private static final ByteBuffer ZEROS = ByteBuffer.allocateDirect(1 << 18).asReadOnlyBuffer();

    @Override
    public void checkUsable() {
        Chronicles.require("The journal (durability=process or power)");
    }

    @Override
    public long freeBytes(String folder) {
        return new File(folder).getUsableSpace();
    }

    @Override
    public Mapping map(String location, byte[] header, int bytes) throws IOException {
        Path file = Path.of(location).toAbsolutePath();
        Files.createDirectories(requireNonNull(file.getParent()));
        try (FileChannel channel = FileChannel.open(
                file, StandardOpenOption.CREATE_NEW, StandardOpenOption.READ, StandardOpenOption.WRITE)) {
            allocate(channel, 0, bytes);
            MappedByteBuffer mapped = channel.map(FileChannel.MapMode.READ_WRITE, 0, bytes);
            mapped.put(0, header);
            mapped.force();
            channel.force(true);
            forceFolders(file);
            return new MappedFile(mapped, new UnsafeBuffer(mapped));
        }
    }

    @Override
    public Segment create(String folder, int expectedBytes) throws IOException {
        return ChronicleSegment.create(Path.of(folder).toAbsolutePath(), expectedBytes);
    }

    @Override
    public void force(String location) throws IOException {
        force(Path.of(location));
    }

    @Override
    public boolean losesOnlyToZeros() {
        return true;
    }

    /** Writes zeros, because a full disk is an exception for a write but a SIGBUS for a mapping. */
    static void allocate(FileChannel channel, long from, long to) throws IOException {
        ByteBuffer zeros = ZEROS.duplicate();
        long position = from;
        while (position < to) {
            position += channel.write(zeros.clear().limit((int) Math.min(zeros.capacity(), to - position)), position);
        }
    }

    /** Makes the names of a new file and of its new folder durable. */
    static void forceFolders(Path file) throws IOException {
        Path folder = requireNonNull(file.getParent());
        force(folder);
        force(requireNonNull(folder.getParent()));
    }

    private static void force(Path path) throws IOException {
        try (FileChannel channel = FileChannel.open(path, StandardOpenOption.READ)) {
            channel.force(true);
        }
    }

    private record MappedFile(MappedByteBuffer mapped, UnsafeBuffer buffer) implements Mapping {
        @Override
        public void force() {
            mapped.force();
        }

        @Override
        public void close() {
            BufferUtil.free(mapped);
        }
    }
}
