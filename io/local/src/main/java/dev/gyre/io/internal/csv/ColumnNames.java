package dev.gyre.io.internal.csv;

import java.text.Normalizer;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Matches the cells of a header with the names of columns. */
final class ColumnNames {
    static final int MISSING = -1;

    private static final Pattern EDGES = Pattern.compile("^\\h+|(?<!\\h)\\h++$");
    private static final Pattern JOINTS = Pattern.compile("[\\s\\h_-]+");

    private ColumnNames() {}

    /** A header's cells as names. As in Spark, an empty one is {@code _cN}, and one that repeats has its position. */
    static List<String> of(List<String> cells) {
        List<String> names = cells.stream()
                .map(cell -> EDGES.matcher(cell.strip()).replaceAll(""))
                .toList();
        Map<String, Long> counts =
                names.stream().collect(Collectors.groupingBy(ColumnNames::exact, Collectors.counting()));
        return IntStream.range(0, names.size())
                .mapToObj(i -> names.get(i).isEmpty()
                        ? "_c" + i
                        : names.get(i) + (counts.getOrDefault(exact(names.get(i)), 0L) > 1 ? i : ""))
                .toList();
    }

    /** For each column, its place in the header. {@code Unit Price} will do for {@code unit_price} if nothing is closer. */
    static int[] match(List<String> cells, List<String> columns) {
        Map<String, Integer> exact = new HashMap<>();
        Map<String, Integer> loose = new HashMap<>();
        Set<String> wanted = columns.stream().map(ColumnNames::exact).collect(Collectors.toSet());
        List<String> names = of(cells);
        for (int i = 0; i < names.size(); i++) {
            exact.putIfAbsent(exact(names.get(i)), i);
            if (!wanted.contains(exact(names.get(i)))) {
                loose.merge(loose(names.get(i)), i, (first, second) -> MISSING);
            }
        }
        return columns.stream()
                .mapToInt(column -> exact.getOrDefault(exact(column), loose.getOrDefault(loose(column), MISSING)))
                .toArray();
    }

    /** How many of the columns the cells name. An empty cell names none. */
    static int countMatches(List<String> cells, List<String> columns) {
        return (int) IntStream.of(match(cells, columns))
                .filter(place -> place != MISSING && !cells.get(place).isBlank())
                .count();
    }

    private static String exact(String name) {
        return Normalizer.normalize(name.strip(), Normalizer.Form.NFKC).toLowerCase(Locale.ROOT);
    }

    private static String loose(String name) {
        return JOINTS.matcher(exact(name)).replaceAll("");
    }
}
