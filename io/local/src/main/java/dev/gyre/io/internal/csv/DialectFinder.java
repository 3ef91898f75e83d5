package dev.gyre.io.internal.csv;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.gyre.io.internal.text.TextInput;
import dev.gyre.operators.internal.csv.CsvDialect;
import dev.gyre.operators.internal.function.text.Bytes;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.text.FormatOptions;
import java.io.IOException;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Finds what the options leave open about a file's separator, quote and padding. */
final class DialectFinder {
    /** Of those that fit equally well, the first wins. */
    private static final List<String> SEPARATORS = List.of("\t", ",", ";", "|");

    private static final Pattern EXCEL_HINT = Pattern.compile("(?i)\"?sep=([^\\r\\n\"])\"?(\\r\\n|\\n|\\r)");
    private static final Pattern COMMA_OUTSIDE_NUMBER = Pattern.compile("(?<!\\d),|,(?!\\d)");
    private static final int HEAD_BYTES = 2048;

    private final FormatOptions options;
    private final CsvDialect given;
    private final @Nullable List<String> columns;
    private final int maxBytes;

    /** The columns are null while they are still to be found. */
    DialectFinder(FormatOptions options, @Nullable List<String> columns, int maxBytes) {
        this.options = options;
        this.columns = columns;
        this.maxBytes = maxBytes;
        given = CsvDialect.of(options);
    }

    /** Consumes the line in which a file may tell Excel its separator. */
    CsvSample find(TextInput input) throws IOException {
        String head = new Slice()
                .wrap(input.window(), 0, Math.min(input.window().length(), HEAD_BYTES))
                .toString();
        Matcher hint = EXCEL_HINT.matcher(head);
        List<String> candidates = SEPARATORS;
        if (hint.lookingAt()) {
            candidates = List.of(hint.group(1));
            input.advance(hint.group().getBytes(UTF_8).length, 1);
        } else if (!COMMA_OUTSIDE_NUMBER.matcher(head).find()) {
            candidates = List.of("\t", ";", "|", ",");
        }
        if (options.has("sep") || options.has("delimiter")) {
            candidates = List.of(given.separator());
        }
        CsvSample best = null;
        double bestScore = -1;
        for (CsvDialect dialect : withEscapes(input)) {
            for (String separator : candidates) {
                CsvSample sample = sample(input, dialect.with(separator, given.quote(), given.trimLeading()));
                double score = score(sample);
                if (score > bestScore) {
                    best = sample;
                    bestScore = score;
                }
            }
        }
        return requireNonNull(best);
    }

    /** The tokenizer goes by the first backslash before a quote. Whole records may show it to be wrong. */
    private List<CsvDialect> withEscapes(TextInput input) {
        boolean doubtful =
                given.escape() == CsvDialect.DETECT && holds(input, Slice.of(new byte[] {'\\', given.quote()}));
        return doubtful
                ? List.of(given, given.withEscape(given.quote()), given.withEscape((byte) '\\'))
                : List.of(given);
    }

    private CsvSample sample(TextInput input, CsvDialect dialect) throws IOException {
        String separator = dialect.separator();
        boolean mayBePadded = !options.has("ignoreLeadingWhiteSpace") && holds(input, Slice.of(separator + " "));
        CsvSample sample = CsvSample.of(
                input, dialect.with(separator, dialect.quote(), dialect.trimLeading() || mayBePadded), maxBytes);
        byte quote = !options.has("quote") && isInSingleQuotes(sample) ? (byte) '\'' : dialect.quote();
        CsvDialect found = dialect.with(separator, quote, mayBePadded ? sample.isPadded() : dialect.trimLeading());
        return found.equals(sample.dialect()) ? sample : CsvSample.of(input, found, maxBytes);
    }

    private static boolean holds(TextInput input, Slice part) {
        return Bytes.indexOf(input.window(), part, 0) != Bytes.NOT_FOUND;
    }

    private static boolean isInSingleQuotes(CsvSample sample) {
        return !sample.lines().isEmpty()
                && sample.lines().get(0).width() > 1
                && sample.lines().get(0).cells().stream()
                        .allMatch(cell -> cell.strip().matches("'[^']*'"));
    }

    /** A header with the columns' names counts most, then their number, then that all lines are equally wide. */
    private double score(CsvSample sample) {
        int usual = sample.usualWidth(0);
        if (columns != null) {
            int header = HeaderFinder.bestMatch(sample, columns);
            if (header != HeaderFinder.NONE) {
                CsvSample.Line line = sample.lines().get(header);
                return 4 * ColumnNames.countMatches(line.cells(), columns) + sample.shareOf(line.width());
            }
        }
        if (usual <= 1) {
            return sample.dialect().separator().equals(",") ? Double.MIN_VALUE : 0;
        }
        return (columns != null && usual == columns.size() ? 2 : 0) + sample.shareOf(usual);
    }
}
