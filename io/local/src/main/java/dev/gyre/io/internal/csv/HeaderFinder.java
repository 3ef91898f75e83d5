package dev.gyre.io.internal.csv;

import dev.gyre.api.GyreException;
import dev.gyre.io.internal.text.TextInput;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Finds which line of a file is its header, if any is. The lines above a header are dropped, so it must be plain that
 * they are titles. Where it is not, the file is refused.
 */
final class HeaderFinder {
    static final int NONE = -1;

    private static final int MOST_TITLES = 30;

    private final CsvSample sample;
    private final List<CsvSample.Line> lines;
    private final TextInput input;
    private final boolean required;

    /** @param required whether the options say that there is a header */
    HeaderFinder(CsvSample sample, TextInput input, boolean required) {
        this.sample = sample;
        this.input = input;
        this.required = required;
        lines = sample.lines();
    }

    /** The first of the lines that name the most columns. */
    static int bestMatch(CsvSample sample, List<String> columns) {
        int best = NONE;
        int most = 0;
        for (int i = 0; i < Math.min(MOST_TITLES, sample.lines().size()) && most < columns.size(); i++) {
            int matches = ColumnNames.countMatches(sample.lines().get(i).cells(), columns);
            if (matches > most) {
                best = i;
                most = matches;
            }
        }
        return best;
    }

    /** The header of a file whose columns are known. It may lack some of them. */
    int byNames(List<String> columns) {
        int best = bestMatch(sample, columns);
        int top = top();
        if (best != NONE) {
            CsvSample.Line line = lines.get(best);
            int matches = ColumnNames.countMatches(line.cells(), columns);
            if (matches == columns.size() && (matches > 1 || hasOnlyTitlesAbove(best))) {
                return requireTitlesAbove(best);
            }
            if ((best == top && line.isAllLabels()) || matches > 1) {
                return best;
            }
        }
        return required || sample.standsOut(top) ? top : NONE;
    }

    /** The header of a file of which nothing is known. */
    int byLooks() {
        int top = top();
        if (!required && (!lines.get(top).isAllLabels() || recursBelow(top))) {
            return NONE;
        }
        if (top > 0 && !lines.get(top).afterBlank() && !sample.standsOut(top)) {
            // Titles above a header of text cannot be told from a header above rows that are too wide.
            return 0;
        }
        return top;
    }

    /** The first line that belongs to the table, by its shape. */
    private int top() {
        int width = sample.usualWidth(0);
        int span = lines.stream()
                .filter(line -> line.width() == width)
                .mapToInt(CsvSample.Line::span)
                .max()
                .orElse(0);
        for (int i = 0; i < Math.min(MOST_TITLES, lines.size()); i++) {
            CsvSample.Line line = lines.get(i);
            boolean groups =
                    i + 1 < lines.size() && line.filled() < lines.get(i + 1).filled() - 1 && sample.standsOut(i + 1);
            if (line.span() >= span && !groups) {
                return hasOnlyTitlesAbove(i) ? i : 0;
            }
        }
        return 0;
    }

    /** Whether a cell of a line comes again in its column, as no column's name would. */
    private boolean recursBelow(int index) {
        List<String> cells = lines.get(index).cells();
        return !sample.standsOut(index)
                && lines.stream()
                        .skip(index + 1L)
                        .filter(line -> !line.cells().equals(cells))
                        .anyMatch(line -> IntStream.range(0, Math.min(line.width(), cells.size()))
                                .anyMatch(i -> !cells.get(i).isBlank()
                                        && cells.get(i).equals(line.cells().get(i))));
    }

    private boolean hasOnlyTitlesAbove(int index) {
        CsvSample.Line header = lines.get(index);
        // A line such as "Exported,2025-03-04" is as wide as a narrow table, so only a blank line sets it apart.
        long most = header.afterBlank() ? Math.max(2, header.filled() - 1) : header.filled() - 1;
        return lines.stream().limit(index).allMatch(line -> line.filled() <= most);
    }

    private int requireTitlesAbove(int header) {
        if (!hasOnlyTitlesAbove(header)) {
            long line = input.lineNumber() + lines.get(header).linesBefore();
            throw new GyreException(
                    "AMBIGUOUS_CSV_HEADER",
                    "%s has its header at line %d, and the lines above could be data. To drop them, set skipRows to %d."
                            .formatted(input.location(), line, line - 1));
        }
        return header;
    }
}
