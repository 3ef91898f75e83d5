package dev.gyre.query.sql;

import static dev.gyre.Functions.*;
import static dev.gyre.query.sql.Results.failure;
import static dev.gyre.query.sql.Results.printed;
import static dev.gyre.query.sql.Results.rows;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gyre.Column;
import dev.gyre.DataFrame;
import dev.gyre.Gyre;
import dev.gyre.Window;
import dev.gyre.WindowSpec;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class DataFrameTest {
    record Person(int id, String name, Integer boss, Double pay) {}

    record Payroll(Integer boss, long people, Double total) {}

    @AutoClose
    private final Gyre gyre = Gyre.create();

    private final DataFrame people = gyre.createDataFrame(
            List.of(
                    new Person(1, "Ada", null, 50.0),
                    new Person(2, "Bo", 1, 40.0),
                    new Person(3, "Cy", 1, Double.NaN),
                    new Person(4, null, 3, null)),
            Person.class);

    @Test
    void selectsAndFiltersAsSqlDoes() {
        people.createOrReplaceTempView("people");
        DataFrame built = people.where(col("id")
                        .between(2, 4)
                        .and(col("boss").isin(1, 2))
                        .or(col("name").startsWith("A")))
                .select(
                        col("id").plus(1),
                        when(col("pay").gt(45), "high")
                                .when(col("pay").gt(0), "low")
                                .otherwise(null)
                                .as("band"),
                        expr("upper(name) n"),
                        col("id").cast("string"));
        DataFrame written = gyre.sql("""
                SELECT id + 1, CASE WHEN pay > 45 THEN 'high' WHEN pay > 0 THEN 'low' END AS band, upper(name) n, CAST(id AS STRING)
                FROM people WHERE id BETWEEN 2 AND 4 AND boss IN (1, 2) OR name LIKE 'A%'""");

        assertThat(built.schema()).isEqualTo(written.schema());
        assertThat(rows(built)).hasSize(3).isEqualTo(rows(written));
    }

    @Test
    void addsReplacesRenamesAndDropsColumns() {
        DataFrame changed = people.withColumn("ID", col("id").multiply(10))
                .withColumn("a.b", lit(true))
                .withColumnRenamed("name", "who")
                .withColumnRenamed("absent", "ignored")
                .drop("pay", "absent")
                .filter("`a.b` AND id < 30");

        assertThat(changed.columns()).containsExactly("ID", "who", "boss", "a.b");
        assertThat(rows(changed)).containsExactly("10 Ada null true", "20 Bo 1 true");
    }

    @Test
    void filtersAndOrdersByColumnsThatWereLeftOut() {
        DataFrame names = people.select("name", "boss").select("name");

        assertThat(rows(names.where(col("boss").equalTo(1)).orderBy(desc("id"))))
                .containsExactly("Cy", "Bo");
        assertThat(failure(() -> names.select("id")).condition()).isEqualTo("UNRESOLVED_COLUMN.WITH_SUGGESTION");
        assertThat(rows(names.limit(1).union(names.limit(1)).distinct())).containsExactly("Ada");
    }

    @Test
    void groupsAndGivesRecords() {
        List<Payroll> payrolls = people.na()
                .fill(0)
                .groupBy("boss")
                .agg(count("*").as("people"), sum("pay").as("total"))
                .orderBy("boss")
                .collectAsList(Payroll.class);

        assertThat(payrolls).containsExactly(new Payroll(0, 1, 50.0), new Payroll(1, 2, 40.0), new Payroll(3, 1, 0.0));
        assertThat(people.groupBy("name").max().columns()).containsExactly("name", "max(id)", "max(boss)", "max(pay)");
        assertThat(rows(people.agg(countDistinct("boss"), min("name")))).containsExactly("2 Ada");
        assertThat(rows(people.groupBy(col("id").mod(2).as("odd"))
                        .agg(Map.of("id", "sum"))
                        .orderBy(sum("id").desc())))
                .containsExactly("0 6", "1 4");
        assertThat(rows(people.groupBy("boss").count().where(max("id").gt(3)))).containsExactly("3 1");
    }

    @Test
    void rollsUpCubesAndPivots() {
        DataFrame led = people.where("boss IS NOT NULL");

        assertThat(rows(led.rollup("boss").agg(count("*"), grouping("boss"))))
                .containsExactlyInAnyOrder("1 2 0", "3 1 0", "null 3 1");
        assertThat(led.cube("boss", "id").count().count()).isEqualTo(3 + 2 + 3 + 1);
        DataFrame pivoted = people.groupBy().pivot("boss").count();
        assertThat(pivoted.columns()).containsExactly("null", "1", "3");
        assertThat(rows(pivoted)).containsExactly("1 2 1");
        assertThat(rows(people.limit(1)
                        .unpivot(new Column[] {col("name")}, new Column[] {col("id"), col("boss")}, "k", "v")))
                .containsExactly("Ada id 1", "Ada boss null");
    }

    @Test
    void tellsTheSidesOfASelfJoinApart() {
        DataFrame bosses = people.where("id < 3");
        DataFrame joined = people.join(bosses, people.col("boss").equalTo(bosses.col("id")));

        assertThat(rows(joined.select(people.col("name"), bosses.col("name")))).containsExactly("Bo Ada", "Cy Ada");
        assertThat(rows(joined.drop(bosses.col("pay"), people.col("pay")).select(bosses.col("id"))))
                .containsExactly("1", "1");
        assertThat(rows(joined.select(people.col("*")).limit(1))).containsExactly("2 Bo 1 40.0");
        assertThat(people.join(people, people.col("id").equalTo(people.col("id")))
                        .count())
                .isEqualTo(4);
        assertThat(rows(people.as("a")
                        .join(people.as("b"), expr("a.boss = b.id"), "left_anti")
                        .select("a.name")))
                .containsExactly("Ada");
    }

    @Test
    void refusesAColumnThatCouldBeEitherSideOrNeither() {
        DataFrame twice = people.where("id > 1").crossJoin(people.where("id > 2"));

        assertThat(failure(() -> twice.select(people.col("id"))).condition()).isEqualTo("AMBIGUOUS_COLUMN_REFERENCE");
        assertThat(failure(() -> gyre.range(1).select(people.col("id"))).condition())
                .isEqualTo("CANNOT_RESOLVE_DATAFRAME_COLUMN");
        assertThat(failure(() -> people.join(people, "id", "lft")).reason()).endsWith("Did you mean left?");
    }

    @Test
    void keepsBothKeysOfAJoinByName() {
        DataFrame numbers = gyre.range(4, 6);
        DataFrame joined = people.select("name", "id")
                .join(numbers, "id", "full")
                .where("id > 2")
                .orderBy("id");

        assertThat(rows(joined)).containsExactly("3 Cy", "4 null", "5 null");
        assertThat(rows(joined.select(people.col("id"), numbers.col("id")))).containsExactly("3 null", "4 4", "null 5");
    }

    @Test
    void unitesByNameAlsoInsideStructs() {
        DataFrame first = gyre.sql("SELECT 1 AS a, named_struct('x', 1, 'y', 2) AS s");
        DataFrame second = gyre.sql("SELECT named_struct('y', 4, 'x', 3) AS s, 2L AS A");

        assertThat(rows(first.unionByName(second).select("a", "s.*"))).containsExactly("1 1 2", "2 3 4");
        assertThat(rows(first.drop("s").unionByName(gyre.range(1), true))).containsExactly("1 null", "null 0");
        assertThat(failure(() -> first.unionByName(first.drop("a"))).reason()).contains("allowMissingColumns");
    }

    @Test
    void handlesMissingValues() {
        assertThat(rows(people.na().drop().select("id"))).containsExactly("2");
        assertThat(rows(people.na().drop("all", new String[] {"name", "pay"}).select("id")))
                .containsExactly("1", "2", "3");
        assertThat(rows(people.na().drop(3).select("id"))).containsExactly("1", "2", "3");
        assertThat(rows(people.na().fill("?").na().fill(Map.of("pay", 7)).offset(2)))
                .containsExactly("3 Cy 1 7.0", "4 ? 3 7.0");
        assertThat(rows(people.na().replace("*", Map.of(1, 9)).limit(2)))
                .containsExactly("9 Ada null 50.0", "2 Bo 9 40.0");
    }

    @Test
    void computesOverWindows() {
        WindowSpec byId = Window.orderBy("id");
        DataFrame timed = people.withColumn("ts", timestampSeconds(col("id").multiply(60)));

        assertThat(rows(timed.select(
                        lag("name", 1).over(byId),
                        sum("id").over(byId.rowsBetween(Window.unboundedPreceding(), Window.currentRow())),
                        count("*").over(Window.orderBy("ts").rangeBetween(Duration.ofMinutes(-1), Duration.ZERO)))))
                .containsExactly("null 1 1", "Ada 3 2", "Bo 6 2", "Cy 10 2");
        assertThat(rows(timed.groupBy(window(col("ts"), "3 minutes"))
                        .count()
                        .select(minute(col("window.start")), col("count"))))
                .containsExactlyInAnyOrder("0 2", "3 2");
    }

    @Test
    void worksOnNestedValues() {
        DataFrame nested =
                gyre.sql("SELECT array(1, 2) AS xs, named_struct('a', 1, 'in', named_struct('b', 2, 'c', 3)) AS s");

        assertThat(rows(nested.select(transform(
                        col("xs"), x -> transform(col("xs"), y -> x.multiply(10).plus(y))))))
                .containsExactly("[[11, 12], [21, 22]]");
        assertThat(rows(nested.select(col("s").withField("in.b", lit("new"))
                                .withField("z", col("xs").getItem(1))
                                .dropFields("a", "in.c")
                                .as("s"))
                        .toJSON()))
                .containsExactly("{\"s\":{\"in\":{\"b\":\"new\"},\"z\":2}}");
        assertThat(rows(nested.withColumn("x", explode(col("xs"))).select(col("x"), nested.col("s.in.c"))))
                .containsExactly("1 3", "2 3");
        assertThat(nested.select(posexplode(col("xs")).as(new String[] {"i", "x"}))
                        .columns())
                .containsExactly("i", "x");
    }

    @Test
    void takesJavaValuesAsLiteralsAndRows() {
        DataFrame literals = gyre.range(1)
                .select(
                        lit(1),
                        lit(2L),
                        lit(new BigDecimal("1.50")),
                        lit(LocalDate.of(2025, 3, 3)),
                        lit(List.of("a")),
                        lit(TimeUnit.DAYS));

        assertThat(literals.schema().fields())
                .map(field -> field.dataType().sql())
                .containsExactly("INT", "BIGINT", "DECIMAL(3,2)", "DATE", "ARRAY<STRING>", "STRING");
        assertThat(rows(gyre.createDataFrame(literals.collectAsList(), literals.schema())))
                .containsExactly("1 2 1.50 2025-03-03 [a] DAYS");
        assertThat(failure(() -> gyre.createDataFrame(List.of(List.of(1)), "a INT, b INT"))
                        .reason())
                .isEqualTo("Row 1 has 1 values for the columns [a, b].");
    }

    @Test
    void showsRowsAndSchemas() {
        DataFrame sample = people.select(
                col("id"), array(col("name"), lit("a\tlong piece of text")).as("texts"), col("boss"));

        assertThat(printed(() -> sample.show(2))).isEqualTo("""
                +---+--------------------+----+
                | id|               texts|boss|
                +---+--------------------+----+
                |  1|[Ada, a\\tlong pie...|NULL|
                |  2|[Bo, a\\tlong piec...|   1|
                +---+--------------------+----+
                only showing top 2 rows
                """);
        assertThat(printed(sample::printSchema)).isEqualTo("""
                root
                 |-- id: integer (nullable = false)
                 |-- texts: array (nullable = false)
                 |    |-- element: string (containsNull = true)
                 |-- boss: integer (nullable = true)

                """);
    }

    @Test
    void refusesToCollectAStream() {
        gyre.input("events", "id INT");

        assertThat(failure(() -> gyre.table("events").count()).reason()).contains("writeStream()");
    }
}
