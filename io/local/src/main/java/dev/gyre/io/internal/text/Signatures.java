package dev.gyre.io.internal.text;

import dev.gyre.api.GyreException;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** What the first bytes of a file say of it. */
final class Signatures {
    static final int BYTES = 64;

    private static final String UTF_8_MARK = "efbbbf";

    /** The longer marks come first, since they start like the shorter. */
    private static final List<Map.Entry<String, String>> MARKS = List.of(
            Map.entry("fffe0000", "UTF-32LE"),
            Map.entry("0000feff", "UTF-32BE"),
            Map.entry("fffe", "UTF-16LE"),
            Map.entry("feff", "UTF-16BE"),
            Map.entry(UTF_8_MARK, "UTF-8"));

    private static final Map<String, String> NOT_TEXT = Map.of(
            "504b0304", "a ZIP archive or an Excel workbook. Unpack it, or save it as CSV",
            "d0cf11e0", "an Excel workbook. Save it as CSV",
            "5041523115", "Parquet. Read it with that format",
            "4f626a01", "Avro. Read it with that format",
            "28b52ffd", "compressed with zstd. Unpack it, or use gzip",
            "425a6839314159", "compressed with bzip2. Unpack it, or use gzip",
            "fd377a585a", "compressed with xz. Unpack it, or use gzip",
            "255044462d", "a PDF. Remove it, or leave it out with pathGlobFilter");

    private final byte[] head;
    private final String hex;

    private Signatures(byte[] head) {
        this.head = head;
        hex = HexFormat.of().formatHex(head);
    }

    /** Leaves the stream where it was. */
    static Signatures peek(BufferedInputStream in) throws IOException {
        in.mark(BYTES);
        byte[] head = in.readNBytes(BYTES);
        in.reset();
        return new Signatures(head);
    }

    boolean isGzip() {
        return hex.startsWith("1f8b");
    }

    void requireText(String location) {
        NOT_TEXT.forEach((start, what) -> {
            if (hex.startsWith(start)) {
                throw new GyreException(
                        "FAILED_READ_FILE.NOT_TEXT", "%s is not text: it is %s.".formatted(location, what));
            }
        });
    }

    /** The encoding that a byte-order mark names, or the UTF-16 that zeros between the letters give away. */
    @Nullable
    Charset encoding() {
        for (Map.Entry<String, String> mark : MARKS) {
            if (hex.startsWith(mark.getKey())) {
                return Charset.forName(mark.getValue());
            }
        }
        if (zerosAt(1) > head.length / 4 && zerosAt(0) == 0) {
            return StandardCharsets.UTF_16LE;
        }
        return zerosAt(0) > head.length / 4 && zerosAt(1) == 0 ? StandardCharsets.UTF_16BE : null;
    }

    private long zerosAt(int parity) {
        return IntStream.range(0, head.length)
                .filter(i -> i % 2 == parity && head[i] == 0)
                .count();
    }
}
