package dev.gyre.query.sql;

import static dev.gyre.query.sql.Results.rows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gyre.Gyre;
import dev.gyre.engine.internal.sql.SqlText;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Queries that have one clear meaning, but that Spark refuses, fails on or gets wrong. Each must equal a plainer spelling. */
class BeyondSparkTest {
    @AutoClose
    private final Gyre gyre = Gyre.create();

    static Stream<List<String>> spellings() {
        return Stream.of(
                List.of(
                        "SELECT region FROM sales GROUP BY region HAVING sum(qty) > 5 ORDER BY count(*) DESC",
                        "SELECT region FROM (SELECT region, count(*) AS n FROM sales GROUP BY region HAVING sum(qty) > 5) ORDER BY n DESC"),
                List.of(
                        "SELECT upper(region) AS r FROM sales GROUP BY ROLLUP (r) ORDER BY grouping(upper(region)), r",
                        "VALUES NULL, 'NORTH', 'SOUTH', NULL"),
                List.of(
                        "SELECT window_time(window(ts, '10 minutes')) FROM sales GROUP BY window(ts, '10 minutes') ORDER BY 1",
                        "SELECT window_time(window) FROM sales GROUP BY window(ts, '10 minutes') ORDER BY 1"),
                List.of(
                        "SELECT DISTINCT qty + 1 FROM sales ORDER BY qty + 1 DESC",
                        "SELECT DISTINCT qty + 1 FROM sales ORDER BY 1 DESC"),
                List.of(
                        "SELECT name FROM staff ORDER BY row_number() OVER (ORDER BY hired)",
                        "SELECT name FROM staff ORDER BY hired"),
                List.of(
                        "SELECT (SELECT max(b.id) + a.id FROM staff b WHERE b.team = a.team) FROM staff a ORDER BY id",
                        "SELECT (SELECT max(b.id) FROM staff b WHERE b.team = a.team) + a.id FROM staff a ORDER BY id"),
                List.of(
                        "SELECT count(*), (SELECT max(title) FROM teams t WHERE t.team = s.team) FROM staff s GROUP BY team ORDER BY team",
                        "SELECT count(*), (SELECT max(title) FROM teams t WHERE t.team = s.team) FROM staff s GROUP BY team, 2 ORDER BY team"),
                List.of(
                        "SELECT name FROM staff s ORDER BY (SELECT count(*) FROM staff b WHERE b.boss = s.id) DESC, name",
                        "VALUES 'Ada', 'Cy', 'Bo', 'Di', 'Ed', 'Flo'"),
                List.of("SELECT * FROM teams GROUP BY 1, 2, 3 ORDER BY 2", "SELECT * FROM teams ORDER BY 2"),
                // Spark gives false for a null here, though it gives null for the same values as a list.
                List.of(
                        "SELECT boss IN (SELECT id FROM baskets WHERE id > 1) FROM staff ORDER BY id",
                        "SELECT boss IN (2, 3) FROM staff ORDER BY id"),
                // Spark divides before the join has dropped the row with a zero.
                List.of(
                        "SELECT item FROM sales JOIN (SELECT 'north' AS region) USING (region) WHERE 15 / qty > 4",
                        "SELECT item FROM sales WHERE region = 'north' AND qty = 3"));
    }

    @ParameterizedTest
    @MethodSource("spellings")
    void equalsItsPlainerSpelling(List<String> queries) throws Exception {
        SqlText.split(Files.readString(Path.of(getClass()
                        .getResource("/conformance/queries/tables.sql")
                        .toURI())))
                .forEach(gyre::sql);

        assertThat(rows(gyre.sql(queries.get(0)))).isNotEmpty().isEqualTo(rows(gyre.sql(queries.get(1))));
    }
}
