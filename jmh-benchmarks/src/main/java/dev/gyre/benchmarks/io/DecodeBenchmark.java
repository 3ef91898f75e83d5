package dev.gyre.benchmarks.io;

import dev.gyre.api.Row;
import dev.gyre.api.RowBuilder;
import dev.gyre.api.StructType;
import dev.gyre.connector.Connector;
import dev.gyre.connector.OutputMode;
import dev.gyre.connector.Source;
import dev.gyre.connector.Split;
import dev.gyre.connector.SplitReader;
import dev.gyre.connector.testkit.Connectors;
import dev.gyre.io.internal.csv.CsvConnector;
import dev.gyre.io.internal.json.JsonConnector;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.LongStream;
import org.agrona.IoUtil;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** The time to read one payment of seven fields from a file in the page cache, into all its columns or into two. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 3, time = 1)
@Fork(1)
@SuppressWarnings("NullAway.Init")
public class DecodeBenchmark {
    private static final int ROWS = 500_000;
    private static final StructType ALL = StructType.fromDDL(
            "id BIGINT, card BIGINT, amount DOUBLE, fee DECIMAL(9,2), merchant STRING, online BOOLEAN, ts TIMESTAMP");

    @Param({"json", "csv"})
    public String format = "json";

    @Param({"all", "two"})
    public String columns = "all";

    private Path folder;
    private Source source;
    private Split file;

    @Setup
    public void writeFile() throws IOException {
        folder = Files.createTempDirectory("gyre-decode");
        Connector connector = format.equals("json") ? new JsonConnector() : new CsvConnector();
        Map<String, String> path = Map.of("path", folder.toString());
        Map<String, String> options =
                format.equals("json") ? path : Map.of("path", folder.toString(), "header", "true");
        Connectors.writeAll(connector.sink(ALL, OutputMode.APPEND, Connectors.context(options, false)), payments());
        StructType schema = columns.equals("all") ? ALL : StructType.fromDDL("id BIGINT, amount DOUBLE");
        source = connector.source(schema, Connectors.context(path, false));
        file = source.discover().get(0);
    }

    private static List<Row> payments() {
        SplittableRandom random = new SplittableRandom(1);
        RowBuilder rows = new RowBuilder(ALL);
        return LongStream.range(0, ROWS)
                .mapToObj(id -> rows.setLong(0, id)
                        .setLong(1, 4_000_000_000_000_000L + random.nextInt(100_000))
                        .setDouble(2, random.nextInt(100_000) / 100.0)
                        .setDecimal(3, BigDecimal.valueOf(random.nextInt(500), 2))
                        .setString(4, "Corner shop " + random.nextInt(1000))
                        .setBoolean(5, random.nextBoolean())
                        .setEpochMillis(6, 1_741_000_000_000L + id)
                        .build()
                        .copy())
                .toList();
    }

    @TearDown
    public void deleteFile() {
        IoUtil.delete(folder.toFile(), false);
    }

    @Benchmark
    @OperationsPerInvocation(ROWS)
    public long read() throws IOException {
        long sum = 0;
        try (SplitReader reader = source.read(file)) {
            for (Row row = reader.next(); row != null; row = reader.next()) {
                sum += row.getLong(0);
            }
        }
        return sum;
    }
}
