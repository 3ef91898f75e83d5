package dev.gyre.io.internal.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gyre.connector.BadRecordException;
import dev.gyre.io.internal.file.DataFile;
import dev.gyre.io.internal.file.Ending;
import dev.gyre.operators.internal.Limit;
import dev.gyre.operators.internal.function.text.Bytes;
import dev.gyre.operators.internal.row.Slice;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A window that moves over the text of a file, unpacked and in an encoding that agrees with ASCII. It grows only to
 * hold one record, and no further than the limit of a row. Owned by one thread.
 */
public final class TextInput implements AutoCloseable {
    /** The condition of a file whose packing or encoding breaks off. */
    public static final String DAMAGED = "FAILED_READ_FILE.DAMAGED";

    public static final String UNKNOWN_ENCODING =
            "Its bytes are not in the encoding that the file seems to have. Name that with the option encoding.";

    private static final Logger LOG = LoggerFactory.getLogger(TextInput.class);
    private static final int INITIAL_BYTES = 64 << 10;

    /** Room for a line break after a record of the greatest length, and for one byte that shows it to be longer. */
    private static final int SLACK_BYTES = 64;

    private static final Slice BYTE_ORDER_MARK = Slice.of("\uFEFF");

    private final String location;
    private final int maxRecordBytes;
    private final @Nullable Slice lineSeparator;
    private final Slice window = new Slice();
    private final Slice line = new Slice();
    private InputStream in;
    private Encodings encodings = Encodings.declared();
    private UnsafeBuffer buffer = new UnsafeBuffer(new byte[INITIAL_BYTES]);
    private int start;
    private int end;
    private long lineNumber = 1;
    private boolean exhausted;
    private boolean lastLineTerminated = true;
    private boolean inOversizedLine;

    /** Why the stream broke off. It is raised once the records before it have been read. */
    private @Nullable IOException damage;

    private TextInput(DataFile file, TextOptions options) throws IOException {
        location = file.location();
        maxRecordBytes = options.maxRecordBytes();
        lineSeparator = options.lineSeparator() == null ? null : Slice.of(options.lineSeparator());
        in = file.open();
    }

    public static TextInput open(DataFile file, TextOptions options) throws IOException {
        TextInput input = new TextInput(file, options);
        try {
            input.begin(options.encoding());
        } catch (EOFException | ZipException e) {
            input.damage = e;
        } catch (IOException | RuntimeException e) {
            input.close();
            throw e;
        }
        return input;
    }

    private void begin(@Nullable Charset declared) throws IOException {
        Signatures signatures = peek();
        if (signatures.isGzip()) {
            in = new GZIPInputStream(in, INITIAL_BYTES);
            signatures = peek();
        }
        signatures.requireText(location);
        Charset charset = declared == null ? signatures.encoding() : declared;
        if (charset != null && !charset.equals(UTF_8)) {
            in = new Transcoder(in, charset);
        }
        read();
        if (Bytes.matchesAt(window(), 0, BYTE_ORDER_MARK)) {
            start += BYTE_ORDER_MARK.length();
        }
        if (declared == null) {
            encodings = charset == null ? Encodings.of(window()) : Encodings.utf8();
        }
    }

    private Signatures peek() throws IOException {
        BufferedInputStream buffered = new BufferedInputStream(in, Signatures.BYTES);
        in = buffered;
        return Signatures.peek(buffered);
    }

    public String location() {
        return location;
    }

    /** The bytes that are at hand and not yet consumed, valid until the next {@link #fill}. */
    public Slice window() {
        return window.wrap(buffer, start, end - start);
    }

    /** Whether the window reaches the end of the file. */
    public boolean isExhausted() {
        return exhausted;
    }

    /** Whether the window is longer than a record may be, so that it is of no use to fill it. */
    public boolean isFull() {
        return end - start >= (long) maxRecordBytes + SLACK_BYTES;
    }

    /** Whether {@link #fill} would fail, because the file's packing or encoding breaks off after the window. */
    public boolean isDamaged() {
        return damage != null;
    }

    /**
     * Widens the window, for a caller that found no whole record in it.
     *
     * @throws BadRecordException if the file cannot be decoded any further; it then counts as exhausted
     */
    public void fill() throws IOException {
        if (damage != null) {
            throw giveUp(damage);
        }
        int length = end - start;
        long wanted = Math.min(2L * length, (long) maxRecordBytes + SLACK_BYTES);
        byte[] old = buffer.byteArray();
        if (wanted > old.length) {
            buffer = new UnsafeBuffer(new byte[(int) Math.min(wanted, Integer.MAX_VALUE - Long.BYTES)]);
        }
        System.arraycopy(old, start, buffer.byteArray(), 0, length);
        start = 0;
        end = length;
        read();
    }

    private void read() throws IOException {
        try {
            while (end < buffer.capacity() && !exhausted) {
                int count = in.read(buffer.byteArray(), end, buffer.capacity() - end);
                exhausted = count < 0;
                end += Math.max(0, count);
            }
        } catch (EOFException | ZipException | CharacterCodingException e) {
            damage = e;
        }
    }

    private BadRecordException giveUp(IOException cause) {
        String reason = cause instanceof CharacterCodingException
                ? "The file is cut short, or not in the encoding that it seems to have. Name that with the option encoding."
                : "The file's gzip data is cut short or damaged. Copy it again.";
        BadRecordException failure = badRecord(DAMAGED, lineNumber, reason, window());
        abandon();
        return failure;
    }

    /** Leaves the rest of the file unread. */
    public void abandon() {
        start = end;
        exhausted = true;
        damage = null;
    }

    /** Consumes the start of the window. */
    public void advance(int bytes, long lines) {
        start += bytes;
        lineNumber += lines;
    }

    /** The line at which the window starts, counting from 1. */
    public long lineNumber() {
        return lineNumber;
    }

    /** The next line without its break, or null at the end. Valid until the next {@link #fill}. */
    public @Nullable Slice nextLine() throws IOException {
        finishOversizedLine();
        int length = findLineBreak();
        if (length == Bytes.NOT_FOUND || length > maxRecordBytes) {
            throw oversized();
        }
        if (start == end) {
            return null;
        }
        line.wrap(buffer, start, length);
        consumeLine(length);
        return line;
    }

    /** Whether the last line that was read ended with a break. */
    public boolean wasTerminated() {
        return lastLineTerminated;
    }

    /** Reads to the end of the file. */
    public Ending endingOfLines() throws IOException {
        while (true) {
            try {
                if (nextLine() == null) {
                    return lastLineTerminated ? Ending.WHOLE : Ending.OPEN;
                }
            } catch (BadRecordException e) {
                if (e.condition().equals(DAMAGED)) {
                    return Ending.TORN;
                }
            }
        }
    }

    /** Refuses the record at the start of the window. {@link #finishOversizedLine} then passes its first line. */
    public BadRecordException oversized() {
        inOversizedLine = true;
        Slice head = new Slice().wrap(window(), 0, Math.min(end - start, INITIAL_BYTES));
        return badRecord(
                "ROW_TOO_LARGE", lineNumber, Limit.ROW_BYTES.exceeded("The record's length", maxRecordBytes), head);
    }

    public void finishOversizedLine() throws IOException {
        while (inOversizedLine) {
            int length = findLineBreak();
            inOversizedLine = length == Bytes.NOT_FOUND;
            if (inOversizedLine) {
                start = end - (lineSeparator == null ? 1 : lineSeparator.length());
            } else {
                consumeLine(length);
            }
        }
    }

    /** The length of the first line, with its whole break in the window; not found if the window is full before. */
    private int findLineBreak() throws IOException {
        while (true) {
            int length = lineSeparator == null ? indexOfLineBreak() : Bytes.indexOf(window(), lineSeparator, 0);
            boolean halfOfCrLf = lineSeparator == null
                    && length == end - start - 1
                    && length >= 0
                    && buffer.getByte(end - 1) == '\r';
            if (length != Bytes.NOT_FOUND && (!halfOfCrLf || exhausted)) {
                return length;
            }
            if (exhausted) {
                return end - start;
            }
            if (isFull()) {
                return Bytes.NOT_FOUND;
            }
            fill();
        }
    }

    /** Looks at eight bytes at a time until one of them is a control character as low as a line break. */
    private int indexOfLineBreak() {
        byte[] bytes = buffer.byteArray();
        int at = start;
        while (at < end) {
            if (at + Long.BYTES <= end) {
                long word = buffer.getLong(at);
                if (((word - 0x0E0E0E0E0E0E0E0EL) & ~word & 0x8080808080808080L) == 0) {
                    at += Long.BYTES;
                    continue;
                }
            }
            for (int stop = Math.min(end, at + Long.BYTES); at < stop; at++) {
                if (bytes[at] == '\n' || bytes[at] == '\r') {
                    return at - start;
                }
            }
        }
        return Bytes.NOT_FOUND;
    }

    private void consumeLine(int length) {
        int after = start + length;
        lastLineTerminated = after < end;
        if (lastLineTerminated && lineSeparator != null) {
            after += lineSeparator.length();
        } else if (lastLineTerminated) {
            after += buffer.getByte(after) == '\r' && after + 1 < end && buffer.getByte(after + 1) == '\n' ? 2 : 1;
        }
        advance(after - start, 1);
    }

    /** A record itself if it is UTF-8, else a copy that is, or null if its bytes make no sense. */
    public @Nullable Slice toUtf8(Slice record) {
        return encodings.toUtf8(record);
    }

    public BadRecordException badRecord(String condition, long line, String reason, Slice record) {
        String position = location + " line " + line;
        return new BadRecordException(condition, position + ": " + reason, position, record.toBytes());
    }

    @Override
    public void close() throws IOException {
        if (encodings.replacedAny()) {
            LOG.warn(
                    "{} is not valid UTF-8, and its malformed bytes were replaced. Check the option encoding.",
                    location);
        }
        in.close();
    }
}
