package dev.gyre.io.internal.csv;

import dev.gyre.api.GyreException;
import dev.gyre.io.internal.file.RescuedData;
import dev.gyre.io.internal.text.TextInput;
import dev.gyre.operators.internal.csv.CsvDialect;
import dev.gyre.operators.internal.csv.CsvTokenizer;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.text.Excerpt;
import dev.gyre.operators.internal.text.FormatOptions;
import java.io.IOException;
import java.util.BitSet;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * How one file is laid out.
 *
 * @param names those of its header, or else {@code _c0} and so on
 * @param fields for each column that is asked for, its place in a record
 * @param width how many fields a record has
 * @param otherWidth what they may have instead, where only the header or only the data ends with a separator
 */
@SuppressWarnings("ArrayRecordComponent")
record CsvLayout(
        CsvDialect dialect,
        boolean hasHeader,
        List<String> names,
        int[] fields,
        int width,
        int otherWidth,
        NumberSpelling.Mark decimalMark) {
    /** The place of a column that the file lacks. It lies beyond every record, so the column is null. */
    static final int ABSENT = Integer.MAX_VALUE;

    private static final Logger LOG = LoggerFactory.getLogger(CsvLayout.class);

    /**
     * Consumes a file up to its first record of data.
     *
     * @param columns null while they are still to be found
     */
    static CsvLayout read(TextInput input, FormatOptions options, @Nullable List<String> columns, int maxBytes)
            throws IOException {
        for (long left = skipRows(options); left > 0 && input.nextLine() != null; ) {
            left--;
        }
        CsvSample sample = new DialectFinder(options, columns, maxBytes).find(input);
        boolean byName = columns != null && !options.flag("enforceSchema", false);
        int header = HeaderFinder.NONE;
        if (!sample.lines().isEmpty() && options.flag("header", true)) {
            HeaderFinder finder = new HeaderFinder(sample, input, options.has("header"));
            header = columns != null && byName ? finder.byNames(columns) : finder.byLooks();
        }
        if (header == HeaderFinder.NONE) {
            int width = columns != null
                    ? columns.size()
                    : sample.lines().isEmpty() ? 0 : sample.lines().get(0).width();
            List<String> names = ColumnNames.of(Collections.nCopies(width, ""));
            return new CsvLayout(
                    sample.dialect(),
                    false,
                    names,
                    IntStream.range(0, width).toArray(),
                    width,
                    otherWidth(sample, 0, width, width),
                    sample.decimalMark());
        }
        CsvSample.Line line = sample.lines().get(header);
        long lineNumber = input.lineNumber() + line.linesBefore();
        Slice bytes = new Slice().wrap(input.window(), line.offset(), line.length());
        if (input.toUtf8(bytes) == null) {
            throw new GyreException(
                    "MALFORMED_CHARACTER_CODING",
                    "%s line %d: %s".formatted(input.location(), lineNumber, TextInput.UNKNOWN_ENCODING));
        }
        if (header > 0 && columns == null) {
            LOG.warn("{} has its header at line {}. The lines above it are skipped.", input.location(), lineNumber);
        }

        int span = Math.max(
                line.span(),
                sample.lines().stream()
                        .skip(header)
                        .filter(each -> each.width() == line.width())
                        .mapToInt(CsvSample.Line::span)
                        .max()
                        .orElse(0));
        List<String> names = ColumnNames.of(line.cells()).subList(0, span);
        int[] fields = columns != null && byName
                ? match(line.cells(), columns, options.has(RescuedData.KEY), input.location() + " line " + lineNumber)
                : IntStream.range(0, columns == null ? span : columns.size()).toArray();
        input.advance(line.offset() + line.length(), line.linesBefore() + line.lines());
        int width = columns != null && !byName ? columns.size() : line.width();
        return new CsvLayout(
                sample.dialect(),
                true,
                names,
                fields,
                width,
                otherWidth(sample, header + 1, width, span),
                sample.decimalMark());
    }

    static long skipRows(FormatOptions options) {
        String rows = options.get("skipRows", "0");
        if (!rows.matches("\\d{1,18}")) {
            throw options.invalid("skipRows", "a number of lines");
        }
        return Long.parseLong(rows);
    }

    /** One long record that ends with an empty field proves nothing: a stray separator may have shifted its values. */
    private static int otherWidth(CsvSample sample, int from, int width, int span) {
        List<CsvSample.Line> data = sample.lines().subList(from, sample.lines().size());
        int usual = sample.usualWidth(from);
        boolean consistent = data.stream().allMatch(line -> line.width() == usual && line.span() <= span);
        return consistent && usual >= span && (usual < width || data.size() > 1) ? usual : width;
    }

    private static int[] match(List<String> header, List<String> columns, boolean rescuing, String position) {
        int[] fields = ColumnNames.match(header, columns);
        if (rescuing) {
            return IntStream.of(fields)
                    .map(field -> field == ColumnNames.MISSING ? ABSENT : field)
                    .toArray();
        }
        List<String> missing = IntStream.range(0, fields.length)
                .filter(column -> fields[column] == ColumnNames.MISSING)
                .mapToObj(columns::get)
                .toList();
        if (!missing.isEmpty()) {
            String has = header.stream()
                    .limit(20)
                    .map(Excerpt::of)
                    .collect(Collectors.joining(", ", "", header.size() > 20 ? ", ..." : ""));
            throw new GyreException(
                    "CSV_COLUMN_MISSING",
                    ("%s: The header lacks the column%s %s. It has %s. Rename the columns to match, or set enforceSchema to"
                                    + " true to take them by position. If this line is data, set header to false.")
                            .formatted(position, missing.size() == 1 ? "" : "s", String.join(", ", missing), has));
        }
        return fields;
    }

    /** The places of the header's names that no column has taken. */
    int[] unclaimed() {
        BitSet free = new BitSet();
        free.set(0, hasHeader ? names.size() : 0);
        IntStream.of(fields).forEach(field -> free.clear(Math.min(field, names.size())));
        return free.stream().toArray();
    }

    /** Whether a record has the fields that it should. */
    boolean fits(CsvTokenizer record) {
        if (record.size() != width && record.size() != otherWidth) {
            return false;
        }
        for (int extra = width; extra < record.size(); extra++) {
            if (record.get(extra).length() > 0) {
                return false;
            }
        }
        return true;
    }
}
