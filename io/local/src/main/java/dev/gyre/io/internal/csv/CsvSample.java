package dev.gyre.io.internal.csv;

import dev.gyre.io.internal.text.TextInput;
import dev.gyre.operators.internal.csv.CsvDialect;
import dev.gyre.operators.internal.csv.CsvTokenizer;
import dev.gyre.operators.internal.function.text.Padding;
import dev.gyre.operators.internal.function.text.Utf8;
import dev.gyre.operators.internal.row.Slice;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** The first records of a file as one dialect splits them. */
record CsvSample(CsvDialect dialect, List<Line> lines) {
    private static final int MOST_LINES = 100;

    /** What a column's name hardly is: a number, a date, a time or a truth value. */
    private static final Pattern VALUE = Pattern.compile("(?i)[-+−(.$€£]*+\\d[-+\\d\\s.,:/%)etz]*+|true|false");

    private static final Pattern DECIMAL_COMMA = Pattern.compile(" *-?[\\d.]++,(\\d\\d?|\\d{4,}) *");
    private static final Pattern DECIMAL_POINT =
            Pattern.compile(" *-?([\\d,]++\\.(\\d\\d?|\\d{4,})|(0|\\d{4,}+)\\.\\d+) *");

    enum Padding {
        UNKNOWN,
        PADDED,
        TIGHT
    }

    /**
     * A record that is not blank.
     *
     * @param offset where it starts in the window
     * @param linesBefore how many lines of the window come before it
     */
    record Line(
            List<String> cells,
            int offset,
            int linesBefore,
            int length,
            int lines,
            boolean afterBlank,
            boolean wellQuoted,
            Padding padding) {
        int width() {
            return cells.size();
        }

        long filled() {
            return cells.stream().filter(cell -> !cell.isBlank()).count();
        }

        /** The number of cells up to the last that is filled. */
        int span() {
            int span = width();
            while (span > 0 && cells.get(span - 1).isBlank()) {
                span--;
            }
            return span;
        }

        boolean hasValueAt(int index) {
            return index < width() && VALUE.matcher(cells.get(index).strip()).matches();
        }

        boolean isAllLabels() {
            return IntStream.range(0, width()).noneMatch(this::hasValueAt);
        }
    }

    /** Widens the window if the first records need it, and consumes nothing. */
    static CsvSample of(TextInput input, CsvDialect dialect, int maxBytes) throws IOException {
        CsvSample sample = ofWindow(input, dialect, maxBytes);
        while (sample.lines.size() < 2 && !input.isExhausted() && !input.isFull() && !input.isDamaged()) {
            input.fill();
            sample = ofWindow(input, dialect, maxBytes);
        }
        return sample;
    }

    private static CsvSample ofWindow(TextInput input, CsvDialect dialect, int maxBytes) {
        CsvTokenizer record =
                new CsvTokenizer(dialect, Math.max(maxBytes, input.window().length()));
        List<Line> lines = new ArrayList<>();
        Slice rest = new Slice().wrap(input.window());
        int offset = 0;
        int linesBefore = 0;
        boolean afterBlank = false;
        while (rest.length() > 0 && lines.size() < MOST_LINES) {
            int length = record.split(rest, input.isExhausted());
            if (length == CsvTokenizer.INCOMPLETE) {
                break;
            }
            if (!record.isBlank()) {
                List<String> cells = IntStream.range(0, record.size())
                        .mapToObj(i -> decode(record.get(i)))
                        .toList();
                lines.add(new Line(
                        cells,
                        offset,
                        linesBefore,
                        length,
                        record.lines(),
                        afterBlank,
                        record.fault() == CsvTokenizer.Fault.NONE,
                        padding(record)));
            }
            afterBlank = record.isBlank();
            offset += length;
            linesBefore += record.lines();
            rest.wrap(rest, length, rest.length() - length);
        }
        return new CsvSample(dialect, lines);
    }

    /** A writer that pads may leave out the space before a quote, or before nothing. */
    private static Padding padding(CsvTokenizer record) {
        Padding padding = Padding.UNKNOWN;
        for (int field = 1; field < record.size(); field++) {
            if (record.followsSpace(field)) {
                padding = Padding.PADDED;
            } else if (!record.isQuoted(field) && record.get(field).length() > 0) {
                return Padding.TIGHT;
            }
        }
        return padding;
    }

    /** Whether a space follows every separator of the table. It shows only in a dialect that trims them. */
    boolean isPadded() {
        int width = usualWidth(0);
        Set<Padding> seen = lines.stream()
                .filter(line -> line.width() == width)
                .map(Line::padding)
                .collect(Collectors.toSet());
        return seen.contains(Padding.PADDED) && !seen.contains(Padding.TIGHT);
    }

    /** Good enough to find a header. The header itself is checked as every record is. */
    private static String decode(Slice cell) {
        return Utf8.isValid(cell) ? cell.toString() : new String(cell.toBytes(), Charset.forName("windows-1252"));
    }

    /** The most common number of cells from a line on. Of two that are as common, it is that of the later line. */
    int usualWidth(int from) {
        Map<Integer, Integer> counts = new HashMap<>();
        int usual = 0;
        for (Line line : lines.subList(from, lines.size())) {
            if (counts.merge(line.width(), 1, Integer::sum) >= counts.getOrDefault(usual, 0)) {
                usual = line.width();
            }
        }
        return usual;
    }

    /** The share of the lines that are well quoted and have this many cells. */
    double shareOf(int width) {
        return lines.stream()
                        .filter(line -> line.wellQuoted && line.width() == width)
                        .count()
                / (double) Math.max(1, lines.size());
    }

    NumberSpelling.Mark decimalMark() {
        boolean perhapsComma = has(DECIMAL_COMMA) || (dialect.separator().equals(";") && !has(DECIMAL_POINT));
        return perhapsComma ? NumberSpelling.Mark.PERHAPS_COMMA : NumberSpelling.Mark.POINT;
    }

    private boolean has(Pattern value) {
        return lines.stream()
                .flatMap(line -> line.cells.stream())
                .anyMatch(cell -> value.matcher(cell).matches());
    }

    /** Whether a line has a label above a column of values, which shows it to be a header. */
    boolean standsOut(int index) {
        Line first = lines.get(index);
        List<Line> below = lines.subList(index + 1, lines.size());
        return first.isAllLabels()
                && IntStream.range(0, first.width())
                        .anyMatch(column -> !first.cells.get(column).isBlank()
                                && 2
                                                * below.stream()
                                                        .filter(line -> line.hasValueAt(column))
                                                        .count()
                                        > below.size());
    }
}
