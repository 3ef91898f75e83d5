package dev.gyre.io.internal.csv;

import dev.gyre.io.internal.file.Ending;
import dev.gyre.io.internal.text.TextInput;
import dev.gyre.operators.internal.csv.CsvTokenizer;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.text.Excerpt;
import dev.gyre.operators.internal.text.FormatOptions;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The records of data in one file, each split into fields of UTF-8. */
final class CsvRecords {
    private final TextInput input;
    private final CsvLayout layout;
    private final CsvTokenizer record;
    private final int maxBytes;
    private long line;
    private boolean terminated = true;

    CsvRecords(TextInput input, FormatOptions options, @Nullable List<String> columns, int maxBytes)
            throws IOException {
        this.input = input;
        this.maxBytes = maxBytes;
        layout = CsvLayout.read(input, options, columns, maxBytes);
        record = new CsvTokenizer(layout.dialect(), maxBytes);
    }

    CsvLayout layout() {
        return layout;
    }

    /** The next record that is not blank, or null at the end. */
    @Nullable
    CsvTokenizer next() throws IOException {
        input.finishOversizedLine();
        while (input.window().length() > 0 || !input.isExhausted()) {
            int length = record.split(input.window(), input.isExhausted());
            if (length == CsvTokenizer.INCOMPLETE
                    ? input.isFull()
                    : record.record().length() > maxBytes) {
                throw input.oversized();
            }
            if (length == CsvTokenizer.INCOMPLETE) {
                input.fill();
                continue;
            }
            line = input.lineNumber();
            terminated = record.isTerminated();
            input.advance(length, record.lines());
            if (!record.isBlank()) {
                return inUtf8();
            }
        }
        return null;
    }

    private CsvTokenizer inUtf8() {
        Slice bytes = record.record();
        Slice utf8 = input.toUtf8(bytes);
        if (utf8 == null) {
            throw input.badRecord("MALFORMED_CHARACTER_CODING", line, TextInput.UNKNOWN_ENCODING, bytes);
        }
        if (utf8 != bytes) {
            record.split(utf8, true);
        }
        return record;
    }

    /** Where the last record starts. */
    long line() {
        return line;
    }

    /** Whether the last record has the right quotes and the right number of fields. */
    boolean isWellFormed() {
        return record.fault() == CsvTokenizer.Fault.NONE && layout.fits(record);
    }

    /** What is wrong with a record that is not well formed. */
    String problem() {
        String text = Excerpt.of(record.record());
        return switch (record.fault()) {
            case TEXT_AFTER_QUOTE, UNCLOSED_QUOTE ->
                "A quote in %s is not closed at the end of its field. Double the quotes inside a field, or set the option escape or quote."
                        .formatted(text);
            case TOO_MANY_FIELDS -> "The record has more than %d fields.".formatted(CsvTokenizer.MAX_FIELDS);
            case NONE ->
                "The record %s has %d field%s, but %s %d. Quote the values that hold a separator, or check the option sep (it is %s)."
                        .formatted(
                                text,
                                record.size(),
                                record.size() == 1 ? "" : "s",
                                layout.hasHeader() ? "the header has" : "the file has no header, and the schema has",
                                layout.width(),
                                Excerpt.of(layout.dialect().separator()));
        };
    }

    /** Reads to the end of the file. */
    Ending ending() throws IOException {
        boolean unclosed = false;
        boolean cutShort = false;
        boolean any = false;
        while (next() != null) {
            any = true;
            unclosed |= record.fault() == CsvTokenizer.Fault.UNCLOSED_QUOTE
                    && layout.dialect().multiLine();
            cutShort = !terminated && record.size() < Math.min(layout.width(), layout.otherWidth());
        }
        if (unclosed || cutShort) {
            return Ending.TORN;
        }
        return terminated && any ? Ending.WHOLE : Ending.OPEN;
    }
}
