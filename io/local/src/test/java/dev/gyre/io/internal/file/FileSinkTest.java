package dev.gyre.io.internal.file;

import static dev.gyre.io.internal.Fixtures.PAYMENTS;
import static dev.gyre.io.internal.Fixtures.context;
import static dev.gyre.io.internal.Fixtures.payment;
import static dev.gyre.io.internal.Fixtures.payments;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gyre.api.DataType;
import dev.gyre.api.Row;
import dev.gyre.api.RowBuilder;
import dev.gyre.api.StructType;
import dev.gyre.connector.Connector;
import dev.gyre.connector.ConnectorContext;
import dev.gyre.connector.OutputMode;
import dev.gyre.connector.OutputNumber;
import dev.gyre.connector.Sink;
import dev.gyre.connector.SinkContext;
import dev.gyre.connector.testkit.SinkContract;
import dev.gyre.io.internal.Fixtures;
import dev.gyre.io.internal.csv.CsvConnector;
import dev.gyre.io.internal.json.JsonConnector;
import dev.gyre.io.internal.text.TextConnector;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FileSinkTest {
    private static final OutputNumber ANY = new At(1, 0, 0);

    private final Connector json = new JsonConnector();
    private final Connector csv = new CsvConnector();

    @TempDir
    Path folder;

    private record At(long generation, long position, long index) implements OutputNumber {}

    @Test
    void jsonKeepsTheContract() throws Exception {
        SinkContract.verify(
                () -> Fixtures.destination(json, Files.createTempDirectory(folder, "out")), Fixtures::payment);
    }

    @Test
    void packedAndPartitionedCsvKeepsTheContract() throws Exception {
        String[] options = {"header", "true", "compression", "gzip", "partitionBy", "note", "maxRecordsPerFile", "2"};
        SinkContract.verify(
                () -> Fixtures.destination(csv, Files.createTempDirectory(folder, "out"), options), Fixtures::payment);
    }

    @Test
    void aFileThatAReaderTookAwayIsNotPublishedAgain() throws IOException {
        byte[] staged = stageOneRow();
        sinkAfter(staged).close();
        Files.delete(visible().get(0));

        sinkAfter(staged).close();

        assertThat(visible()).isEmpty();
    }

    @Test
    void aCommittedFileThatIsMissingIsAnError() throws IOException {
        byte[] staged = stageOneRow();
        try (Stream<Path> files = Files.walk(folder)) {
            Files.delete(files.filter(file -> file.toString().endsWith(".tmp"))
                    .findFirst()
                    .orElseThrow());
        }

        assertThatThrownBy(() -> sinkAfter(staged)).hasMessageContainingAll("STAGED_FILE_MISSING", ".tmp");
    }

    @Test
    void eachSaveModeDoesWhatItSays() throws IOException {
        Fixtures.write(json, folder, payments(0, 1), "saveMode", "errorIfExists");
        Fixtures.write(json, folder, payments(1, 2), "saveMode", "ignore");
        Fixtures.write(json, folder, payments(2, 3), "saveMode", "append");
        assertThatThrownBy(() -> Fixtures.write(json, folder, payments(3, 4), "saveMode", "errorIfExists"))
                .hasMessageContaining("PATH_ALREADY_EXISTS");
        assertThat(Fixtures.read(json, folder, PAYMENTS.toDDL())).containsExactlyInAnyOrder(payment(0), payment(2));

        Fixtures.write(json, folder, payments(4, 5), "saveMode", "overwrite");

        assertThat(Fixtures.read(json, folder, PAYMENTS.toDDL())).containsExactly(payment(4));
        assertThat(folder.toFile().list()).singleElement().asString().matches("part-.*\\.json");
    }

    @Test
    void aValueCannotLeadAPartitionOutOfItsFolder() throws IOException {
        RowBuilder rows = new RowBuilder(StructType.fromDDL("id INT, key STRING"));
        List<Row> written = List.of(
                rows.setInt(0, 1).setString(1, "../../a=b %41+").build().copy(),
                rows.setInt(0, 2).setNull(1).build().copy());

        Fixtures.write(json, folder, written, "partitionBy", "key");

        assertThat(folder.toFile().list()).containsOnly("key=..%2F..%2Fa%3Db %2541+", "key=__HIVE_DEFAULT_PARTITION__");
        assertThat(Fixtures.read(json, folder, "id INT")).isEqualTo(written);
    }

    @Test
    void formulasAreDisarmedOnlyInText() throws IOException {
        RowBuilder rows = new RowBuilder(StructType.fromDDL("`=name` STRING, n INT"));
        List<Row> written = Stream.of("=1+2", " @SUM(A1)", "a;=1", "a-b")
                .map(text -> rows.setString(0, text).setInt(1, -5).build().copy())
                .toList();

        Fixtures.write(csv, folder, written, "escapeFormulas", "true", "header", "true");

        assertThat(Files.readAllLines(visible().get(0)))
                .containsExactly("\"'=name\",n", "\"'=1+2\",-5", "\"' @SUM(A1)\",-5", "\"a;=1\",-5", "a-b,-5");
    }

    @Test
    void textIsWrittenInTheEncodingThatIsAskedFor() throws IOException {
        RowBuilder rows = new RowBuilder(StructType.fromDDL("line STRING"));

        Fixtures.write(
                new TextConnector(),
                folder,
                List.of(rows.setString(0, "café").build()),
                "encoding",
                "windows-1252",
                "lineSep",
                "\r\n");

        assertThat(visible().get(0)).hasBinaryContent(HexFormat.of().parseHex("636166e90d0a"));
        assertThatThrownBy(() -> Fixtures.write(
                        new TextConnector(),
                        folder,
                        List.of(rows.setString(0, "世").build()),
                        "encoding",
                        "windows-1252"))
                .hasMessageContaining("windows-1252 lacks");
    }

    @Test
    void whatFilesCannotHoldIsRefusedAtOnce() {
        ConnectorContext context = context(folder, true);

        assertThatThrownBy(() -> json.sink(PAYMENTS, OutputMode.UPDATE, context))
                .hasMessageContaining("output mode append");
        assertThatThrownBy(() -> csv.sink(StructType.fromDDL("a ARRAY<INT>"), OutputMode.APPEND, context))
                .hasMessageContaining("to_json");
        assertThatThrownBy(() -> json.sink(PAYMENTS.add("ID", DataType.INT), OutputMode.APPEND, context))
                .hasMessageContaining("Two columns are named ID");
        assertThatThrownBy(() -> new TextConnector().sink(PAYMENTS, OutputMode.APPEND, context))
                .hasMessageContaining("one STRING column");
        assertThatThrownBy(() -> csv.sink(PAYMENTS, OutputMode.APPEND, context(folder, true, "heder", "true")))
                .hasMessageContaining("Did you mean header?");
    }

    private byte[] stageOneRow() throws IOException {
        try (Sink sink = sinkAfter(new byte[0])) {
            sink.write(payment(1), ANY);
            return sink.stage(1);
        }
    }

    private Sink sinkAfter(byte[] staged) throws IOException {
        Sink sink = json.sink(PAYMENTS, OutputMode.APPEND, context(folder, true));
        sink.open(new SinkContext("id", "sink", staged.length == 0 ? 0 : 1, staged));
        return sink;
    }

    private List<Path> visible() throws IOException {
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(Files::isRegularFile).toList();
        }
    }
}
