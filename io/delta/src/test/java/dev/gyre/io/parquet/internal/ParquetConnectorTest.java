package dev.gyre.io.parquet.internal;

import static dev.gyre.Functions.col;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gyre.DataFrame;
import dev.gyre.Gyre;
import dev.gyre.StreamingQuery;
import dev.gyre.Trigger;
import dev.gyre.io.delta.internal.EveryType;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.apache.parquet.example.data.Group;
import org.apache.parquet.example.data.simple.NanoTime;
import org.apache.parquet.example.data.simple.SimpleGroup;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.example.ExampleParquetWriter;
import org.apache.parquet.io.LocalOutputFile;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.MessageTypeParser;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ParquetConnectorTest {
    @TempDir
    Path folder;

    @AutoClose
    final Gyre gyre = Gyre.create();

    /** Writes a file with the library's own example writer, in a shape that Gyre never writes. */
    private void foreign(String name, String fields, Map<String, String> footer, List<Consumer<Group>> rows)
            throws IOException {
        MessageType schema = MessageTypeParser.parseMessageType("message m {" + fields + "}");
        try (ParquetWriter<Group> writer = ExampleParquetWriter.builder(new LocalOutputFile(folder.resolve(name)))
                .withType(schema)
                .withExtraMetaData(footer)
                .withRowGroupRowCountLimit(2)
                .withDictionaryEncoding(false)
                .build()) {
            for (Consumer<Group> row : rows) {
                Group group = new SimpleGroup(schema);
                row.accept(group);
                writer.write(group);
            }
        }
    }

    private List<String> read(String columns) {
        return EveryType.json(gyre.read().schema(columns).parquet(folder.toString()));
    }

    private List<String> streamDroppingErrors(String columns) {
        gyre.readStream()
                .schema(columns)
                .option("settleTime", "0 seconds")
                .parquet(folder.toString())
                .writeStream()
                .format("memory")
                .queryName("kept")
                .option("onError", "drop")
                .trigger(Trigger.availableNow())
                .start()
                .awaitTermination();
        return EveryType.texts(gyre.table("kept"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"snappy", "zstd", "gzip", "none"})
    void everyTypeComesBack(String compression) {
        DataFrame rows = gyre.sql(EveryType.WITH_INTERVALS);
        rows.write().option("compression", compression).parquet(folder.toString());
        DataFrame back = gyre.sql("SELECT * FROM parquet.`" + folder + "`");
        assertThat(back.schema()).isEqualTo(rows.schema().asNullable());
        assertThat(EveryType.json(back)).isEqualTo(EveryType.json(rows));
    }

    @Test
    void columnsAreMatchedByNameAndWidened() {
        gyre.sql("SELECT 1 AS a, 'x' AS b, 1.5F AS c, 1.25 AS d, named_struct('p', 1) AS s, 7 AS k")
                .write()
                .partitionBy("k")
                .parquet(folder.toString());
        assertThat(read("s STRUCT<q: INT>, D DECIMAL(30,4), absent INT, c DOUBLE, A BIGINT"))
                .containsExactly("{\"s\":{},\"D\":1.2500,\"c\":1.5,\"A\":1,\"k\":7}");
        assertThat(read("absent INT")).containsExactly("{\"k\":7}");
        assertThatThrownBy(() -> read("b INT"))
                .hasMessageContainingAll("PARQUET_COLUMN_DATA_TYPE_MISMATCH", "part-", "b as STRING");
    }

    @Test
    void rowsInAnyColumnOrderAreEqualToTheSameValues() {
        gyre.sql("SELECT named_struct('b', 'second', 'a', 'first') AS s")
                .write()
                .parquet(folder.toString());
        DataFrame rows = gyre.read().schema("s STRUCT<a: STRING, b: STRING>").parquet(folder.toString());
        assertThat(rows.union(gyre.sql("SELECT named_struct('a', 'first', 'b', 'second')"))
                        .distinct()
                        .count())
                .isOne();
    }

    @Test
    void mergeSchemaTakesTheColumnsOfAllFiles() {
        gyre.sql("SELECT 1 AS a").write().parquet(folder.resolve("k=1").toString());
        gyre.sql("SELECT 'x' AS b").write().parquet(folder.resolve("k=2").toString());
        assertThat(gyre.read().parquet(folder.toString()).schema().fieldNames()).containsExactly("a", "k");
        assertThat(EveryType.json(gyre.read().option("mergeSchema", true).parquet(folder.toString())))
                .containsExactly("{\"a\":1,\"k\":1}", "{\"b\":\"x\",\"k\":2}");
    }

    @Test
    void otherWritersShapesAreRead() throws IOException {
        foreign("a.parquet", """
                repeated int32 bare; optional group old (LIST) { repeated int32 array; }
                required int32 u32 (INTEGER(32,false)); required int64 u64 (INTEGER(64,false)); required int96 far;
                required int64 millis (TIMESTAMP(MILLIS,true)); required int64 nanos (TIMESTAMP(NANOS,false));""", Map.of(), List.of(row -> {
            row.append("bare", 1).append("bare", 2).addGroup("old").append("array", 3);
            row.append("u32", -1).append("u64", -1L).append("far", new NanoTime(5_373_484, 1_000_000));
            row.append("millis", -1L).append("nanos", -1L);
        }));
        assertThat(EveryType.json(gyre.read().parquet(folder.toString())))
                .containsExactly(
                        "{\"bare\":[1,2],\"old\":[3],\"u32\":4294967295,\"u64\":18446744073709551615,\"far\":\"9999-12-31T00:00:00.001Z\","
                                + "\"millis\":\"1969-12-31T23:59:59.999Z\",\"nanos\":\"1969-12-31T23:59:59.999\"}");
    }

    @Test
    void aValueThatCannotBeReadIsOneBadRecord() throws IOException {
        foreign(
                "a.parquet",
                "required int32 day (DATE);",
                Map.of("org.apache.spark.version", "2.4.8"),
                List.of(row -> row.add("day", -200_000), row -> row.add("day", 1)));
        assertThatThrownBy(() -> read("day DATE")).hasMessageContainingAll("READ_ANCIENT_DATETIME", "a.parquet row 1");
        assertThat(streamDroppingErrors("day DATE")).containsExactly("1970-01-02");
    }

    @Test
    void damageCostsOnlyItsRowGroupAndIsNeverMisread() throws IOException {
        foreign(
                "a.parquet",
                "required binary word (STRING);",
                Map.of(),
                Stream.of("a", "marker", "z", "end")
                        .<Consumer<Group>>map(word -> row -> row.add("word", word))
                        .toList());
        byte[] bytes = Files.readAllBytes(folder.resolve("a.parquet"));
        bytes[new String(bytes, StandardCharsets.ISO_8859_1).indexOf("marker")] = 'p';
        Files.write(folder.resolve("a.parquet"), bytes);
        assertThatThrownBy(() -> read("word STRING")).hasMessageContainingAll("MALFORMED_PARQUET", "rows 1 to 2");
        assertThat(streamDroppingErrors("word STRING")).containsExactly("z", "end");
    }

    @Test
    void aStreamWaitsForTheFooter() throws IOException {
        foreign("a.parquet", "required int32 n;", Map.of(), List.of(row -> row.add("n", 1)));
        byte[] whole = Files.readAllBytes(folder.resolve("a.parquet"));
        Files.write(folder.resolve("a.parquet"), Arrays.copyOf(whole, whole.length - 3));
        StreamingQuery query = gyre.readStream()
                .schema("n INT")
                .parquet(folder.toString())
                .writeStream()
                .format("memory")
                .queryName("seen")
                .start();
        query.processAllAvailable();
        assertThat(gyre.table("seen").count()).isZero();
        Files.write(
                folder.resolve("a.parquet"),
                Arrays.copyOfRange(whole, whole.length - 3, whole.length),
                StandardOpenOption.APPEND);
        query.processAllAvailable();
        assertThat(EveryType.texts(gyre.table("seen"))).containsExactly("1");
    }

    @ParameterizedTest
    @ValueSource(strings = {"parquet", "json", "csv", "text"})
    void everyFormatTellsWhichFileARowIsFrom(String format) throws IOException {
        Path data = folder.resolve("a b");
        gyre.sql("SELECT 'x' AS value, 1 AS k")
                .write()
                .format(format)
                .partitionBy("k")
                .save(data.toString());
        Path file;
        try (Stream<Path> files = Files.list(data.resolve("k=1"))) {
            file = files.findFirst().orElseThrow();
        }
        DataFrame rows = gyre.read().format(format).schema("value STRING").load(data.toString());
        assertThat(rows.schema().fieldNames()).containsExactly("value", "k");
        assertThat(rows.where("k = 1")
                        .selectExpr("value", "k")
                        .selectExpr("value", "k", "_metadata.*")
                        .first()
                        .toList())
                .containsExactly(
                        "x",
                        1,
                        "file:" + file.toString().replace(" ", "%20"),
                        file.getFileName().toString(),
                        Files.size(file),
                        0L,
                        Files.size(file),
                        Instant.ofEpochMilli(Files.getLastModifiedTime(file).toMillis()));
    }

    @Test
    void metadataIsHiddenUntilAskedFor() {
        gyre.sql("SELECT 1 AS id").write().parquet(folder.resolve("in").toString());
        gyre.sql("CREATE TABLE t (id INT) USING parquet OPTIONS (path '" + folder.resolve("in") + "')");
        assertThat(gyre.sql("SELECT * FROM t WHERE _metadata.file_size > 0")
                        .schema()
                        .fieldNames())
                .containsExactly("id");
        assertThat(EveryType.texts(
                        gyre.sql("SELECT a._metadata.file_name = t._metadata.file_name FROM t AS a JOIN t USING (id)")))
                .containsExactly("true");
        assertThatThrownBy(() -> gyre.sql("SELECT _metadata FROM range(1)")).hasMessageContaining("UNRESOLVED_COLUMN");
        gyre.readStream()
                .table("t")
                .withColumn("_metadata", col("_metadata"))
                .writeStream()
                .format("parquet")
                .trigger(Trigger.availableNow())
                .start(folder.resolve("out").toString())
                .awaitTermination();
        assertThat(EveryType.texts(
                        gyre.read().parquet(folder.resolve("out").toString()).selectExpr("_metadata.file_path")))
                .singleElement()
                .asString()
                .contains("/in/part-");
    }
}
