package dev.gyre.engine.internal.sql;

import dev.gyre.api.GyreException;
import dev.gyre.operators.internal.expression.Literal;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * A {@code GROUP BY}.
 *
 * @param terms the keys, in the order in which they were written; one may occur several times
 * @param sets for a cube, a rollup or grouping sets, the terms that each set groups by; else empty
 */
public record Grouping(List<Term> terms, List<List<Term>> sets) {
    private static final int MOST_SETS = 4096;

    /** Groups by the first so many of the selected items. */
    public static Grouping byFirst(int count) {
        return new Grouping(
                IntStream.rangeClosed(1, count)
                        .<Term>mapToObj(i -> new Term.Typed(Literal.of(i)))
                        .toList(),
                List.of());
    }

    /** Every subset of the elements, each of which is one or more terms. */
    public static List<List<Term>> cube(List<List<Term>> elements) {
        List<List<Term>> sets = List.of(List.of());
        for (List<Term> element : elements) {
            sets = product(sets, List.of(element, List.of()));
        }
        return sets;
    }

    /** Every prefix of the elements, the longest first. */
    public static List<List<Term>> rollup(List<List<Term>> elements) {
        requireFew(elements.size() + 1L);
        return IntStream.iterate(elements.size(), length -> length >= 0, length -> length - 1)
                .mapToObj(length -> elements.subList(0, length).stream()
                        .flatMap(List::stream)
                        .toList())
                .toList();
    }

    /** Each of the first sets joined with each of the second. */
    static List<List<Term>> product(List<List<Term>> first, List<List<Term>> second) {
        requireFew((long) first.size() * second.size());
        return first.stream()
                .flatMap(left -> second.stream()
                        .map(right ->
                                Stream.concat(left.stream(), right.stream()).toList()))
                .toList();
    }

    static void requireFew(long sets) {
        if (sets > MOST_SETS) {
            throw new GyreException(
                    "GROUPING_SIZE_LIMIT_EXCEEDED",
                    "A query can have at most %d grouping sets. List those that you need.".formatted(MOST_SETS));
        }
    }
}
