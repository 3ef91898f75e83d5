package dev.gyre.io.internal.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.nio.ByteBuffer;
import java.nio.charset.Charset;

/** Characters in any encoding as a stream of UTF-8. */
final class Transcoder extends InputStream {
    private final Reader reader;
    private final char[] chars = new char[8 << 10];
    private ByteBuffer pending = ByteBuffer.allocate(0);

    /** Malformed input is a {@link java.nio.charset.CharacterCodingException}. */
    Transcoder(InputStream in, Charset charset) {
        reader = new InputStreamReader(in, charset.newDecoder());
    }

    @Override
    public int read() throws IOException {
        return refill() ? pending.get() & 0xFF : -1;
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        if (!refill()) {
            return -1;
        }
        int count = Math.min(length, pending.remaining());
        pending.get(into, offset, count);
        return count;
    }

    private boolean refill() throws IOException {
        if (pending.hasRemaining()) {
            return true;
        }
        int count = reader.read(chars, 0, chars.length - 1);
        if (count < 0) {
            return false;
        }
        if (Character.isHighSurrogate(chars[count - 1])) {
            count += Math.max(0, reader.read(chars, count, 1));
        }
        pending = ByteBuffer.wrap(new String(chars, 0, count).getBytes(UTF_8));
        return true;
    }

    @Override
    public void close() throws IOException {
        reader.close();
    }
}
