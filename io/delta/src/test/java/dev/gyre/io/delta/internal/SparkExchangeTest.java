package dev.gyre.io.delta.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gyre.DataFrame;
import dev.gyre.Trigger;
import java.io.InputStream;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** Spark reads what Gyre writes, and Gyre what Spark writes. Spark runs in a JVM of its own, on {@code GYRE_SPARK_CLASSPATH}. */
@Tag("service")
class SparkExchangeTest extends Tables {
    private final List<String> statements = new ArrayList<>();

    /** The statements that must have the same answer as the next. */
    private final List<Integer> compared = new ArrayList<>();

    @Test
    @Timeout(value = 20, unit = TimeUnit.MINUTES)
    void eachReadsWhatTheOtherWrote() throws Exception {
        statements.add("CREATE TEMP VIEW expected AS " + EveryType.ROWS);
        gyreWrites();
        sparkWrites();

        List<String> answers = runSpark();
        for (int index : compared) {
            assertThat(answers.get(index))
                    .as(statements.get(index))
                    .isEqualTo(answers.get(index + 1))
                    .contains("\"id\"");
        }
        List<String> expected = EveryType.json(gyre.sql(EveryType.ROWS));
        assertThat(EveryType.json(gyre.read().parquet(path("legacy")))).containsExactlyInAnyOrderElementsOf(expected);
        assertThat(EveryType.json(gyre.sql("SELECT * FROM " + delta("parted"))))
                .containsExactlyInAnyOrderElementsOf(expected);
        assertThat(EveryType.json(gyre.sql("SELECT * FROM " + delta("mapped"))))
                .containsExactlyInAnyOrder(expected.get(0), expected.get(2));
        gyre.sql("SELECT 9L AS id").write().format("delta").mode("append").save(path("vectors"));
        assertThat(column("SELECT id FROM " + delta("vectors"))).containsExactly("0", "2", "9");
        gyre.sql("SELECT 7L AS id").write().format("delta").mode("overwrite").save(path("vectors"));
        assertThat(column("SELECT id FROM " + delta("vectors"))).containsExactly("7");
    }

    private void gyreWrites() {
        gyre.sql(EveryType.WITH_INTERVALS).write().parquet(path("files"));
        same("SELECT * FROM parquet.`" + path("files") + "`", EveryType.WITH_INTERVALS);

        DataFrame rows = gyre.sql(EveryType.ROWS);
        rows.write()
                .format("delta")
                .partitionBy(EveryType.PARTITION_COLUMNS.toArray(String[]::new))
                .save(path("partitioned"));
        same("SELECT * FROM " + delta("partitioned"), "SELECT * FROM expected");

        // A new column with a new protocol, an overwrite, a checkpoint, and a stream's commits.
        gyre.sql("SELECT 0 AS id")
                .write()
                .format("delta")
                .option("delta.checkpointInterval", 2)
                .save(path("grown"));
        rows.where("id = 1")
                .write()
                .format("delta")
                .mode("overwrite")
                .option("mergeSchema", true)
                .save(path("grown"));
        gyre.readStream()
                .format("delta")
                .option("maxFilesPerTrigger", 1)
                .load(path("partitioned"))
                .where("id > 1")
                .writeStream()
                .format("delta")
                .trigger(Trigger.availableNow())
                .start(path("grown"))
                .awaitTermination();
        same("SELECT * FROM " + delta("grown"), "SELECT * FROM expected");

        // Each of these has Spark pass over files by their statistics.
        String bounds =
                " WHERE (seen = TIMESTAMP'1969-12-31 23:59:59.999999' AND words = 'a/b c%20+é=😀' AND born = DATE'1000-01-02'"
                        + " AND d38 < -9999999999999999999999999999.9999999998 AND tiny = -128) OR (d38 = 0.0000000001 AND big = 9223372036854775807)";
        same("SELECT id FROM " + delta("grown") + bounds, "SELECT id FROM expected WHERE id < 3");
    }

    private void sparkWrites() {
        String create = "CREATE TABLE %s USING delta %s AS SELECT * FROM %s";
        statements.addAll(List.of(
                create.formatted(
                        delta("parted"),
                        "PARTITIONED BY (" + String.join(", ", EveryType.PARTITION_COLUMNS) + ")",
                        "expected"),
                create.formatted(delta("mapped"), "TBLPROPERTIES ('delta.columnMapping.mode' = 'id')", "expected"),
                "DELETE FROM " + delta("mapped") + " WHERE id = 2",
                create.formatted(
                        delta("vectors"),
                        "TBLPROPERTIES ('delta.enableDeletionVectors' = 'true')",
                        "range(0, 3, 1, 1)"),
                "DELETE FROM " + delta("vectors") + " WHERE id = 1",
                "SET spark.sql.parquet.writeLegacyFormat = true",
                "CREATE TABLE legacy USING parquet LOCATION '" + path("legacy") + "' AS SELECT * FROM expected"));
    }

    private void same(String query, String expected) {
        compared.add(statements.size());
        statements.addAll(List.of(query, expected));
    }

    private String path(String name) {
        return folder.resolve(name).toString();
    }

    private String delta(String name) {
        return "delta.`" + path(name) + "`";
    }

    private List<String> runSpark() throws Exception {
        String classpath = System.getenv("GYRE_SPARK_CLASSPATH");
        assertThat(classpath)
                .as("GYRE_SPARK_CLASSPATH, which .ci/services/spark.sh sets")
                .isNotBlank();
        Files.write(
                folder.resolve("statements"),
                statements.stream().map(text -> text.replace('\n', ' ')).toList());
        try (InputStream source = getClass().getResourceAsStream("/SparkStatements.java")) {
            Files.copy(source, folder.resolve("SparkStatements.java"));
        }
        List<String> command = new ArrayList<>(List.of(
                ProcessHandle.current().info().command().orElseThrow(),
                "-Xmx2g",
                "-XX:TieredStopAtLevel=1",
                "-XX:ReservedCodeCacheSize=256m",
                "-XX:+UseSerialGC",
                "-Dfile.encoding=UTF-8"));
        Stream.of(
                        "java.lang",
                        "java.lang.invoke",
                        "java.net",
                        "java.nio",
                        "java.util",
                        "java.util.concurrent",
                        "jdk.internal.ref",
                        "sun.nio.ch",
                        "sun.util.calendar")
                .forEach(name -> command.add("--add-opens=java.base/" + name + "=ALL-UNNAMED"));
        command.addAll(List.of("-cp", classpath, "SparkStatements.java", folder.toString()));
        ProcessBuilder builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("log").toFile());
        builder.environment().put("SPARK_LOCAL_IP", "127.0.0.1");
        Process spark = builder.start();
        try {
            int code = spark.waitFor();
            List<String> log = Files.readAllLines(folder.resolve("log")).stream()
                    .filter(line -> !line.startsWith("\t") && !line.contains(" INFO "))
                    .toList();
            assertThat(code).as("%s", log).isZero();
        } finally {
            spark.destroyForcibly();
        }
        return Files.readAllLines(folder.resolve("answers"));
    }
}
