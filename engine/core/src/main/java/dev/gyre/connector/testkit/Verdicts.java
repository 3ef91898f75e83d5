package dev.gyre.connector.testkit;

import dev.gyre.api.Row;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Compares rows whose order is not promised. */
final class Verdicts {
    private Verdicts() {}

    static List<Row> rows(IntFunction<Row> maker, int from, int to) {
        return IntStream.range(from, to).mapToObj(i -> maker.apply(i).copy()).toList();
    }

    static void require(boolean holds, String rule) {
        if (!holds) {
            throw new AssertionError(rule);
        }
    }

    static void requireSame(List<Row> actual, List<Row> expected, String rule) {
        List<Row> missing = minus(expected, actual);
        List<Row> extra = minus(actual, expected);
        require(missing.isEmpty() && extra.isEmpty(), "%s Missing: %s. Extra: %s.".formatted(rule, missing, extra));
    }

    static void requireAll(List<Row> actual, List<Row> expected, String rule) {
        List<Row> missing = minus(expected, actual);
        require(missing.isEmpty(), "%s Missing: %s.".formatted(rule, missing));
    }

    private static List<Row> minus(List<Row> rows, List<Row> others) {
        List<Row> left = new ArrayList<>(rows);
        others.forEach(left::remove);
        return left;
    }
}
