package dev.gyre.operators.internal.csv;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.SliceBuilder;
import dev.gyre.operators.internal.text.HeapBytes;
import java.util.Arrays;

/**
 * Finds the fields of one CSV record after another in UTF-8, without allocating or copying. A field whose quotes are
 * wrong is taken as it stands, up to the next separator or line break, so the next record is found in any case.
 */
public final class CsvTokenizer {
    /** What {@link #split} gives when the record may go on past the text. */
    public static final int INCOMPLETE = -1;

    /** As in Spark. */
    public static final int MAX_FIELDS = 20_480;

    /** What is wrong with a record. */
    public enum Fault {
        NONE,
        TEXT_AFTER_QUOTE,
        UNCLOSED_QUOTE,
        TOO_MANY_FIELDS
    }

    private enum Form {
        BARE,
        QUOTED,
        ESCAPED
    }

    private static final int END = -1;

    private final CsvDialect dialect;
    private final byte[] separator;
    private final byte quote;
    private final byte lineFeed;
    private final byte carriageReturn;
    private final HeapBytes input;
    private final SliceBuilder unescaped;
    private final Slice view = new Slice();
    private byte escape;

    private byte[] bytes = new byte[0];
    private int limit;
    private boolean reachedLimit;
    private int[] starts = new int[16];
    private int[] ends = new int[16];
    private Form[] forms = new Form[16];
    private int size;
    private int recordEnd;
    private int lines;
    private boolean terminated;
    private Fault fault = Fault.NONE;

    public CsvTokenizer(CsvDialect dialect, int maxBytes) {
        this.dialect = dialect;
        separator = dialect.separator().getBytes(UTF_8);
        quote = dialect.quote();
        escape = dialect.escape();
        lineFeed = dialect.terminator() == 0 ? (byte) '\n' : dialect.terminator();
        carriageReturn = dialect.terminator() == 0 ? (byte) '\r' : dialect.terminator();
        input = new HeapBytes(maxBytes);
        unescaped = new SliceBuilder(maxBytes);
    }

    /**
     * Splits the first record of a text, which must stay unchanged while its fields are read.
     *
     * @param last whether nothing follows the text
     * @return the record's length with its line break, or {@link #INCOMPLETE}
     */
    public int split(Slice text, boolean last) {
        input.wrap(text);
        bytes = input.array();
        limit = input.end();
        size = 0;
        lines = 1;
        fault = Fault.NONE;
        reachedLimit = false;
        byte escapeBefore = escape;
        int at = input.start();
        if (dialect.comment() != 0 && byteAt(at) == dialect.comment()) {
            while (!isLineEnd(at)) {
                at++;
            }
        } else {
            at = field(at);
            while (!isLineEnd(at)) {
                at = field(at + separator.length);
            }
        }
        recordEnd = at;
        terminated = at < limit;
        if (terminated) {
            at += bytes[at] == '\r' && byteAt(at + 1) == '\n' ? 2 : 1;
        }
        if (reachedLimit && !last) {
            escape = escapeBefore;
            return INCOMPLETE;
        }
        return at - input.start();
    }

    /** The number of fields. A comment has none. */
    public int size() {
        return size;
    }

    /** A field without its quotes and escapes, valid until the next call. */
    public Slice get(int field) {
        if (forms[field] != Form.ESCAPED) {
            return input.view(starts[field], ends[field], view);
        }
        unescaped.clear();
        int at = starts[field];
        while (at < ends[field]) {
            boolean escaping =
                    bytes[at] == quote || (bytes[at] == escape && (bytes[at + 1] == quote || bytes[at + 1] == escape));
            unescaped.appendByte(bytes[escaping ? at + 1 : at]);
            at += escaping ? 2 : 1;
        }
        return unescaped.slice();
    }

    public boolean isQuoted(int field) {
        return forms[field] != Form.BARE;
    }

    /** Whether a space stands between a field and the separator before it. */
    public boolean followsSpace(int field) {
        int before = starts[field] - (isQuoted(field) ? 2 : 1);
        return field > 0 && bytes[before] == ' ' && separator[separator.length - 1] != ' ';
    }

    /** Whether the record holds nothing but spaces and separators. */
    public boolean isBlank() {
        for (int field = 0; field < size; field++) {
            if (isQuoted(field) || skipSpaces(starts[field]) < ends[field]) {
                return false;
            }
        }
        return true;
    }

    /** The record without its line break, valid until the next call. */
    public Slice record() {
        return input.view(input.start(), recordEnd, view);
    }

    /** How many lines the record spans. */
    public int lines() {
        return lines;
    }

    /** Whether it ends with a line break. */
    public boolean isTerminated() {
        return terminated;
    }

    public Fault fault() {
        return fault;
    }

    /** Reads the field that starts here, and gives the place of the separator or line end after it. */
    private int field(int from) {
        int start = dialect.trimLeading() ? skipSpaces(from) : from;
        if (quote != 0 && byteAt(start) == quote) {
            int after = quotedField(start + 1);
            if (after != END) {
                return after;
            }
        }
        int after = endOfBareField(start);
        int end = after;
        while (dialect.trimTrailing() && end > start && isSpace(end - 1)) {
            end--;
        }
        add(start, end, Form.BARE);
        return after;
    }

    private int endOfBareField(int from) {
        byte[] in = bytes;
        byte first = separator[0];
        for (int at = from; at < limit; at++) {
            byte next = in[at];
            if (next == lineFeed || next == carriageReturn || (next == first && isSeparator(at))) {
                return at;
            }
        }
        reachedLimit = true;
        return limit;
    }

    private int quotedField(int start) {
        Form form = Form.QUOTED;
        int breaks = 0;
        int at = start;
        for (int next = byteAt(at); next != END; next = byteAt(at)) {
            if (escape == CsvDialect.DETECT && (next == quote || next == '\\') && byteAt(at + 1) == quote) {
                escape = next == quote || closesOrIsDoubled(at + 1) ? quote : (byte) '\\';
            }
            if ((next == quote || (next == escape && escape > 0))
                    && (byteAt(at + 1) == quote || (next != quote && byteAt(at + 1) == next))) {
                form = Form.ESCAPED;
                at += 2;
            } else if (next == quote) {
                return closeQuotedField(start, at, form, breaks);
            } else if (isLineEnd(at) && !dialect.multiLine()) {
                break;
            } else {
                breaks += next == lineFeed || (next == carriageReturn && byteAt(at + 1) != lineFeed) ? 1 : 0;
                at++;
            }
        }
        fault = Fault.UNCLOSED_QUOTE;
        return END;
    }

    /** Whether a quote that follows a backslash makes sense without it. */
    private boolean closesOrIsDoubled(int at) {
        return isFieldEnd(at + 1) || (byteAt(at + 1) == quote && !isFieldEnd(at + 2));
    }

    private int closeQuotedField(int start, int end, Form form, int breaks) {
        int after = skipSpaces(end + 1);
        if (!isFieldEnd(after)) {
            fault = Fault.TEXT_AFTER_QUOTE;
            return END;
        }
        add(start, end, form);
        lines += breaks;
        return after;
    }

    private void add(int start, int end, Form form) {
        if (size == starts.length) {
            if (size == MAX_FIELDS) {
                fault = Fault.TOO_MANY_FIELDS;
                return;
            }
            int capacity = Math.min(MAX_FIELDS, 2 * size);
            starts = Arrays.copyOf(starts, capacity);
            ends = Arrays.copyOf(ends, capacity);
            forms = Arrays.copyOf(forms, capacity);
        }
        starts[size] = start;
        ends[size] = end;
        forms[size++] = form;
    }

    private int skipSpaces(int from) {
        int at = from;
        while (isSpace(at)) {
            at++;
        }
        return at;
    }

    private boolean isSpace(int at) {
        int next = byteAt(at);
        return (next == ' ' || next == '\t') && !isFieldEnd(at);
    }

    private boolean isFieldEnd(int at) {
        return isLineEnd(at) || (bytes[at] == separator[0] && isSeparator(at));
    }

    /** Whether the separator's first byte, which is here, is followed by its others. */
    private boolean isSeparator(int at) {
        for (int i = 1; i < separator.length; i++) {
            if (byteAt(at + i) != (separator[i] & 0xFF)) {
                return false;
            }
        }
        return true;
    }

    private boolean isLineEnd(int at) {
        int next = byteAt(at);
        return next == END || next == lineFeed || next == carriageReturn;
    }

    private int byteAt(int at) {
        if (at < limit) {
            return bytes[at] & 0xFF;
        }
        reachedLimit = true;
        return END;
    }
}
