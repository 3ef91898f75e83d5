package dev.gyre.checkpoint.internal.journal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class QueueSpaceTest {
    private static final int HEADROOM = 100;

    @Test
    void staysAheadOfTheWriterAndLeavesItsBytesAlone(@TempDir Path folder) throws IOException {
        Path path = folder.resolve("queue");
        byte[] content = new byte[20_000];
        Arrays.fill(content, (byte) 7);
        Random random = new Random(1);
        int end = 50;
        try (FileChannel file = FileChannel.open(path, StandardOpenOption.CREATE, StandardOpenOption.WRITE)) {
            file.write(ByteBuffer.wrap(content, 0, end));
            QueueSpace space = new QueueSpace(file, HEADROOM);
            while (end < content.length / 2) {
                int document = random.nextInt(5 * HEADROOM);
                space.allocate(end, document);
                assertThat(file.size()).isGreaterThanOrEqualTo(end + document + HEADROOM);
                int withIndex = document + random.nextInt(HEADROOM);
                end += file.write(ByteBuffer.wrap(content, end, withIndex), end);
            }
        }
        assertThat(Files.readAllBytes(path)).startsWith(Arrays.copyOf(content, end));
    }
}
