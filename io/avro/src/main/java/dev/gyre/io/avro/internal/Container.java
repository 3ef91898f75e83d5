package dev.gyre.io.avro.internal;

import com.github.luben.zstd.ZstdInputStream;
import dev.gyre.api.GyreException;
import dev.gyre.connector.BadRecordException;
import dev.gyre.io.internal.file.DataFile;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.text.Excerpt;
import java.io.BufferedInputStream;
import java.io.ByteArrayInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.zip.CRC32;
import java.util.zip.Inflater;
import java.util.zip.InflaterInputStream;
import org.apache.avro.Schema;
import org.apache.commons.compress.compressors.bzip2.BZip2CompressorInputStream;
import org.xerial.snappy.Snappy;

/**
 * The blocks of one file. Avro's own reader takes a file that stops inside a block for a shorter one, and allocates
 * whatever a length says; this one throws {@link EOFException} for the first and has a limit for the second.
 *
 * <pre>
 * file:  | "Obj" 1 | map of names to bytes | sync | block | block | ...
 * block: | records | length | records, compressed | sync |           numbers are zigzag varints; sync has 16 bytes
 * </pre>
 */
final class Container implements AutoCloseable {
    private static final byte[] MAGIC = {'O', 'b', 'j', 1};
    private static final int SYNC_BYTES = 16;
    private static final int LONGEST_NUMBER_BYTES = 10;

    private final String location;
    private final InputStream in;
    private final int maxBlockBytes;
    private String schema = "";
    private String codec = "null";
    private byte[] sync = {};
    private byte[] stored = {};
    private long records;

    Container(DataFile file, int maxBlockBytes) throws IOException {
        this.maxBlockBytes = maxBlockBytes;
        location = file.location();
        in = new BufferedInputStream(file.open());
    }

    /** Reads the header, and gives the schema that the records were written with. */
    Schema start() throws IOException {
        if (!Arrays.equals(read(MAGIC.length), MAGIC)) {
            throw damaged("it does not start as an Avro file does. Leave other files out with pathGlobFilter");
        }
        for (long entries = readLong(); entries != 0; entries = readLong()) {
            if (entries < 0) {
                readLong();
            }
            for (long left = Math.abs(entries); left > 0; left--) {
                String key = readText();
                String text = readText();
                schema = key.equals("avro.schema") ? text : schema;
                codec = key.equals("avro.codec") ? text : codec;
            }
        }
        sync = read(SYNC_BYTES);
        try {
            return AvroTypes.parse(schema);
        } catch (GyreException e) {
            throw new GyreException(e.condition(), location + ": " + e.reason(), e);
        }
    }

    /** Moves to the next block, if there is one. */
    boolean next() throws IOException {
        in.mark(1);
        if (in.read() < 0) {
            return false;
        }
        in.reset();
        records = readLong();
        stored = read(readLong());
        if (records < 0 || records > maxBlockBytes || !Arrays.equals(read(SYNC_BYTES), sync)) {
            throw damaged("a block does not end with the file's marker");
        }
        return true;
    }

    long records() {
        return records;
    }

    byte[] decompress() {
        Inflater inflater = new Inflater(true);
        InputStream packed = new ByteArrayInputStream(stored);
        try {
            return switch (codec) {
                case "null" -> stored;
                case "snappy" -> unsnap();
                case "deflate" -> readAll(new InflaterInputStream(packed, inflater));
                case "zstandard" -> readAll(new ZstdInputStream(packed));
                case "bzip2" -> readAll(new BZip2CompressorInputStream(packed));
                default ->
                    throw new GyreException(
                            "CODEC_NOT_AVAILABLE",
                            "%s is compressed with %s. Write it with snappy, deflate, zstandard or bzip2."
                                    .formatted(location, Excerpt.of(codec)));
            };
        } catch (IOException e) {
            throw damaged("a block cannot be decompressed (" + e.getMessage() + ")");
        } finally {
            inflater.end();
        }
    }

    /** The last four bytes are a checksum of the result. */
    private byte[] unsnap() throws IOException {
        int length = stored.length - Integer.BYTES;
        if (length < 1) {
            throw new EOFException("it is too short");
        }
        byte[] plain = new byte[checked(Snappy.uncompressedLength(stored, 0, length))];
        Snappy.uncompress(stored, 0, length, plain, 0);
        CRC32 checksum = new CRC32();
        checksum.update(plain);
        if ((int) checksum.getValue() != ByteBuffer.wrap(stored).getInt(length)) {
            throw new IOException("its checksum is wrong");
        }
        return plain;
    }

    private byte[] readAll(InputStream plain) throws IOException {
        try (plain) {
            byte[] bytes = plain.readNBytes(maxBlockBytes + 1);
            checked(bytes.length);
            return bytes;
        }
    }

    private String readText() throws IOException {
        return new String(read(readLong()), StandardCharsets.UTF_8);
    }

    private long readLong() throws IOException {
        byte[] digits = new byte[LONGEST_NUMBER_BYTES];
        for (int i = 0; i < digits.length; i++) {
            digits[i] = read(1)[0];
            if (digits[i] >= 0) {
                return new AvroInput().wrap(Slice.of(digits)).readLong();
            }
        }
        throw damaged("a number has more than ten bytes");
    }

    private byte[] read(long length) throws IOException {
        byte[] bytes = in.readNBytes(checked(length));
        if (bytes.length < length) {
            throw new EOFException();
        }
        return bytes;
    }

    private int checked(long length) {
        if (length < 0 || length > maxBlockBytes) {
            throw damaged("a block is damaged, or has more than %d bytes. If it is sound, raise gyre.maxRowBytes"
                    .formatted(maxBlockBytes));
        }
        return (int) length;
    }

    BadRecordException damaged(String reason) {
        return new BadRecordException(
                "FAILED_READ_FILE.DAMAGED",
                "%s cannot be read: %s.".formatted(location, reason),
                location,
                new byte[0]);
    }

    @Override
    public void close() throws IOException {
        in.close();
    }
}
