package dev.gyre.query.sql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gyre.Gyre;
import dev.gyre.api.Row;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class SelectTest {
    @AutoClose
    private final Gyre gyre = Gyre.create();

    @Test
    void joinsGroupsAndOrders() {
        gyre.sql("CREATE VIEW sales (item, price) AS VALUES ('tea', 3), ('rice', 5), ('tea', 4), ('salt', 1)");

        List<Row> rows = gyre.sql("""
                        WITH shelves AS (SELECT * FROM VALUES ('tea', 'top'), ('rice', 'low') AS t(item, shelf))
                        SELECT shelf, sum(price) + 1 AS total FROM sales LEFT JOIN shelves USING (item)
                        WHERE price > 1 GROUP BY 1 ORDER BY total DESC""").collectAsList();

        assertThat(rows).map(Row::toList).containsExactly(List.of("top", 8L), List.of("low", 6L));
    }
}
