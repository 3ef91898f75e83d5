package dev.gyre.engine.internal.runtime.ring;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.stream.LongStream;

/** Writes and reads the small values that are kept in events and manifests: big-endian, with lengths in front. */
public final class Codec {
    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();

    public Codec add(long value) {
        bytes.writeBytes(ByteBuffer.allocate(Long.BYTES).putLong(value).array());
        return this;
    }

    public Codec add(boolean value) {
        bytes.write(value ? 1 : 0);
        return this;
    }

    public Codec add(byte[] value) {
        add(value.length);
        bytes.writeBytes(value);
        return this;
    }

    public Codec add(String value) {
        return add(value.getBytes(UTF_8));
    }

    public <T> Codec addAll(Collection<T> values, BiConsumer<T, Codec> writer) {
        add(values.size());
        values.forEach(value -> writer.accept(value, this));
        return this;
    }

    public byte[] toBytes() {
        return bytes.toByteArray();
    }

    /** Reads values in the order in which they were added. */
    public static final class Reader {
        private final ByteBuffer bytes;

        public Reader(byte[] bytes) {
            this.bytes = ByteBuffer.wrap(bytes);
        }

        public long nextLong() {
            return bytes.getLong();
        }

        public boolean nextBoolean() {
            return bytes.get() != 0;
        }

        public byte[] nextBytes() {
            byte[] value = new byte[Math.toIntExact(nextLong())];
            bytes.get(value);
            return value;
        }

        public String nextString() {
            return new String(nextBytes(), UTF_8);
        }

        public <T> List<T> nextList(Function<Reader, T> reader) {
            return LongStream.range(0, nextLong())
                    .mapToObj(i -> reader.apply(this))
                    .toList();
        }
    }
}
