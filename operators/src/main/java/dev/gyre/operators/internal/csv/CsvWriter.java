package dev.gyre.operators.internal.csv;

import dev.gyre.api.StructType;
import dev.gyre.operators.internal.Settings;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.SliceBuilder;
import dev.gyre.operators.internal.text.FormatOptions;
import dev.gyre.operators.internal.text.ValueFormats;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes rows as CSV records: by default as RFC 4180 has it, and so that every value reads back. For one thread. */
public final class CsvWriter {
    public static final List<String> KEYS = FormatOptions.keys(
            CsvDialect.KEYS, ValueFormats.KEYS, List.of("quoteAll", "nullValue", "emptyValue", "escapeFormulas"));

    private static final String FORMULA_STARTS = "=+-@\t\r";

    private final List<String> names;
    private final CsvDialect dialect;
    private final Slice separator;
    private final byte quote;
    private final byte escape;
    private final boolean quoteAll;
    private final boolean escapeFormulas;
    private final Slice nullValue;
    private final @Nullable Slice emptyValue;
    private final CellPrinter[] printers;
    private final SliceBuilder value;
    private final Slice trimmed = new Slice();

    public CsvWriter(StructType schema, FormatOptions options, Settings settings) {
        names = schema.fieldNames();
        dialect = CsvDialect.of(options);
        separator = Slice.of(dialect.separator());
        quote = dialect.quote();
        escape = dialect.escape() > 0 ? dialect.escape() : quote;
        quoteAll = options.flag("quoteAll", false);
        escapeFormulas = options.flag("escapeFormulas", false);
        nullValue = Slice.of(options.get("nullValue", ""));
        emptyValue = options.has("emptyValue") ? Slice.of(options.get("emptyValue", "")) : null;
        ValueFormats formats = ValueFormats.forWriting(options, settings);
        printers = schema.fields().stream()
                .map(field -> new CellPrinter(field.dataType(), formats, nullValue))
                .toArray(CellPrinter[]::new);
        value = new SliceBuilder(settings.maxRowBytes());
    }

    /** Appends the columns' names, without a line break. */
    public void appendHeader(SliceBuilder out) {
        for (int i = 0; i < names.size(); i++) {
            appendCell(Slice.of(names.get(i)), true, i == 0 ? out : out.append(separator));
        }
    }

    /** Appends a record, without a line break. */
    public void append(BinaryRow row, SliceBuilder out) {
        for (int i = 0; i < printers.length; i++) {
            if (i > 0) {
                out.append(separator);
            }
            if (!row.isNull(i)) {
                appendCell(trim(printers[i].append(row, i, value.clear()).slice()), printers[i].isText(), out);
            } else if (nullValue.length() > 0) {
                appendCell(nullValue, false, out);
            }
        }
    }

    private Slice trim(Slice text) {
        int start = 0;
        int end = text.length();
        while (dialect.trimLeading() && start < end && isSpace(text.byteAt(start))) {
            start++;
        }
        while (dialect.trimTrailing() && end > start && isSpace(text.byteAt(end - 1))) {
            end--;
        }
        return trimmed.wrap(text, start, end - start);
    }

    private void appendCell(Slice text, boolean usersText, SliceBuilder out) {
        if (text.length() == 0 && emptyValue != null) {
            out.append(emptyValue);
            return;
        }
        boolean formula = escapeFormulas && usersText && isFormula(text);
        boolean quoted = quote != 0 && (quoteAll || formula || needsQuotes(text));
        if (quoted) {
            out.appendByte(quote);
        }
        if (formula) {
            if (quoted && quote == '\'') {
                out.appendByte(escape);
            }
            out.appendByte('\'');
        }
        if (!quoted) {
            out.append(text);
            return;
        }
        for (int i = 0; i < text.length(); i++) {
            byte next = text.byteAt(i);
            (next == quote || next == escape ? out.appendByte(escape) : out).appendByte(next);
        }
        out.appendByte(quote);
    }

    private boolean needsQuotes(Slice text) {
        if (text.length() == 0 || isSpace(text.byteAt(0))) {
            return true;
        }
        for (int i = 0; i < text.length(); i++) {
            byte next = text.byteAt(i);
            if (next == quote
                    || next == '\n'
                    || next == '\r'
                    || (next == dialect.terminator() && next != 0)
                    || next == separator.byteAt(0)
                    // A spreadsheet may split at these instead, and so find a formula inside a cell.
                    || (escapeFormulas && (next == ',' || next == ';' || next == '\t'))) {
                return true;
            }
        }
        return false;
    }

    private static boolean isFormula(Slice text) {
        int at = 0;
        while (at < text.length() && (text.byteAt(at) == ' ' || text.byteAt(at) == '\n')) {
            at++;
        }
        return at < text.length() && FORMULA_STARTS.indexOf(text.byteAt(at)) >= 0;
    }

    private static boolean isSpace(byte next) {
        return next >= 0 && next <= ' ';
    }
}
