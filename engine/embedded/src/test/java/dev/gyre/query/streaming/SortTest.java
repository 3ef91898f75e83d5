package dev.gyre.query.streaming;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gyre.Gyre;
import dev.gyre.api.Row;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Sorting and limits, within the budget and far beyond it. */
class SortTest {
    private static final int ROWS = 120_000;
    private static final String INPUT =
            "SELECT id, nullif(id * 7919 % 1000, 500) AS score, repeat('x', id % 50) AS padding FROM range(" + ROWS
                    + ")";

    @ParameterizedTest(name = "{0} bytes, {2} rows after {1}")
    @CsvSource({"1073741824, 0, 120000", "4194304, 0, 120000", "4194304, 130, 200", "4194304, 0, 50000", "4194304, 5, 0"
    })
    void isStableAndPutsNullsWhereAsked(long budgetBytes, int offset, int limit) {
        Function<Long, Long> score = id -> id * 7919 % 1000 == 500 ? null : id * 7919 % 1000;
        List<Long> expected = LongStream.range(0, ROWS)
                .boxed()
                .sorted(Comparator.comparing(score, Comparator.nullsFirst(Comparator.<Long>reverseOrder())))
                .skip(offset)
                .limit(limit)
                .toList();
        try (Gyre gyre =
                Gyre.builder().config("gyre.maxStateMemoryBytes", budgetBytes).create()) {
            List<Row> rows = gyre.sql(
                            "%s ORDER BY score DESC NULLS FIRST LIMIT %d OFFSET %d".formatted(INPUT, limit, offset))
                    .collectAsList();
            assertThat(rows.stream().map(row -> row.getLong(0)).toList()).isEqualTo(expected);
        }
    }

    @Test
    void aLimitStopsItsOwnInputAndNoOther() {
        try (Gyre gyre = Gyre.create()) {
            assertThat(gyre.sql(
                                    "(SELECT id FROM range(2000000000) LIMIT 2) UNION ALL (SELECT id FROM range(7, 2000000000) LIMIT 5) LIMIT 4")
                            .collectAsList())
                    .hasToString("[[0], [1], [7], [8]]");
        }
    }
}
