package dev.gyre.engine.internal.session;

import dev.gyre.api.DataType;
import dev.gyre.api.Row;
import dev.gyre.api.StructType;
import dev.gyre.operators.internal.expression.Types;
import dev.gyre.operators.internal.function.cast.TextWriter;
import dev.gyre.operators.internal.function.time.Zone;
import dev.gyre.operators.internal.row.SliceBuilder;
import dev.gyre.operators.internal.row.Value;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Draws rows as Spark's {@code show} does. */
public final class TableText {
    private static final int NARROWEST = 3;
    private static final String ELLIPSIS = "...";
    private static final Pattern WIDE = Pattern.compile(
            "[\\u1100-\\u115F\\u2E80-\\uA4CF\\uAC00-\\uD7A3\\uF900-\\uFAFF\\uFE10-\\uFE19\\uFE30-\\uFE6F\\uFF00-\\uFF60\\uFFE0-\\uFFE6]");

    private final List<List<String>> lines = new ArrayList<>();
    private final int truncate;

    /**
     * Turns the rows into text.
     *
     * @param truncate the most characters in a cell; with 0 none is cut, and cells are aligned left
     */
    public TableText(StructType schema, List<Row> rows, int truncate, ZoneId zone) {
        this.truncate = truncate;
        lines.add(schema.fieldNames().stream().map(TableText::escaped).toList());
        ValueText values = new ValueText(zone);
        for (Row row : rows) {
            lines.add(IntStream.range(0, schema.size())
                    .mapToObj(i ->
                            cut(escaped(values.of(row.get(i), schema.field(i).dataType()))))
                    .toList());
        }
    }

    /** A grid with a line for each row. */
    public String grid() {
        int[] widths = IntStream.range(0, lines.get(0).size())
                .map(i -> lines.stream().mapToInt(line -> width(line.get(i))).reduce(NARROWEST, Math::max))
                .toArray();
        String rule = Arrays.stream(widths).mapToObj("-"::repeat).collect(Collectors.joining("+", "+", "+\n"));
        StringBuilder text = new StringBuilder(rule);
        for (int n = 0; n < lines.size(); n++) {
            List<String> line = lines.get(n);
            text.append(IntStream.range(0, widths.length)
                    .mapToObj(i -> padded(line.get(i), widths[i], truncate > 0))
                    .collect(Collectors.joining("|", "|", n == 0 ? "|\n" + rule : "|\n")));
        }
        return text.append(rule).toString();
    }

    /** A block for each row, with a line for each column. */
    public String blocks() {
        List<String> names = lines.get(0);
        int nameWidth = names.stream().mapToInt(TableText::width).reduce(NARROWEST, Math::max);
        int valueWidth = lines.stream()
                .skip(1)
                .flatMap(List::stream)
                .mapToInt(TableText::width)
                .reduce(NARROWEST, Math::max);
        StringBuilder text = new StringBuilder(lines.size() == 1 ? "(0 rows)\n" : "");
        for (int n = 1; n < lines.size(); n++) {
            String title = "-RECORD " + (n - 1);
            text.append(title)
                    .append("-".repeat(Math.max(0, nameWidth + valueWidth + "  |  ".length() - title.length())))
                    .append('\n');
            for (int i = 0; i < names.size(); i++) {
                text.append(" %s | %s \n"
                        .formatted(
                                padded(names.get(i), nameWidth, false),
                                padded(lines.get(n).get(i), valueWidth, false)));
            }
        }
        return text.toString();
    }

    private String cut(String cell) {
        if (truncate <= 0 || cell.length() <= truncate) {
            return cell;
        }
        return truncate <= ELLIPSIS.length()
                ? cell.substring(0, truncate)
                : cell.substring(0, truncate - ELLIPSIS.length()) + ELLIPSIS;
    }

    private static String padded(String cell, int width, boolean alignRight) {
        String padding = " ".repeat(width - width(cell));
        return alignRight ? padding + cell : cell + padding;
    }

    /** East Asian characters take two columns of a terminal. */
    private static int width(String cell) {
        return cell.length() + (int) WIDE.matcher(cell).results().count();
    }

    /** Control characters in data would break the grid, or steer the terminal. */
    private static String escaped(String cell) {
        StringBuilder text = new StringBuilder();
        for (int i = 0; i < cell.length(); i++) {
            char c = cell.charAt(i);
            int known = "\n\r\t\f\b\u000B\u0007".indexOf(c);
            if (known >= 0) {
                text.append('\\').append("nrtfbva".charAt(known));
            } else {
                text.append(Character.isISOControl(c) ? "\\u%04X".formatted((int) c) : c);
            }
        }
        return text.toString();
    }

    /** A cast to a string, except for nulls and bytes. */
    private record ValueText(ZoneId zone) {
        String of(@Nullable Object value, DataType type) {
            if (value == null) {
                return "NULL";
            }
            if (value instanceof byte[] bytes) {
                return "[" + HexFormat.ofDelimiter(" ").withUpperCase().formatHex(bytes) + "]";
            }
            List<DataType> parts = Types.parts(type);
            if (value instanceof List<?> list) {
                return list.stream()
                        .map(element -> of(element, parts.get(0)))
                        .collect(Collectors.joining(", ", "[", "]"));
            }
            if (value instanceof Map<?, ?> map) {
                return map.entrySet().stream()
                        .map(entry -> of(entry.getKey(), parts.get(0)) + " -> " + of(entry.getValue(), parts.get(1)))
                        .collect(Collectors.joining(", ", "{", "}"));
            }
            if (value instanceof Row struct) {
                return IntStream.range(0, parts.size())
                        .mapToObj(i -> of(struct.get(i), parts.get(i)))
                        .collect(Collectors.joining(", ", "{", "}"));
            }
            SliceBuilder text = new SliceBuilder(Integer.MAX_VALUE);
            new TextWriter(type, Zone.of(zone)).append(Value.of(value, type), text);
            return text.slice().toString();
        }
    }
}
