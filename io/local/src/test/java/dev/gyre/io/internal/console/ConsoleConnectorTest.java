package dev.gyre.io.internal.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gyre.api.Row;
import dev.gyre.connector.OutputMode;
import dev.gyre.connector.Sink;
import dev.gyre.connector.testkit.Connectors;
import dev.gyre.connector.testkit.SinkContract;
import dev.gyre.io.internal.Fixtures;
import dev.gyre.operators.internal.Settings;
import dev.gyre.operators.internal.json.JsonReader;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.Values;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ConsoleConnectorTest {
    private final PrintStream original = System.out;
    private final ByteArrayOutputStream printed = new ByteArrayOutputStream();

    @BeforeEach
    void capture() {
        System.setOut(new PrintStream(printed, true, UTF_8));
    }

    @AfterEach
    void restore() {
        System.setOut(original);
    }

    private static Sink console(String... options) {
        Map<String, String> given = options.length == 0 ? Map.of() : Map.of(options[0], options[1]);
        return new ConsoleConnector().sink(Fixtures.PAYMENTS, OutputMode.APPEND, Connectors.context(given, true));
    }

    @Test
    void aBatchIsATableOfItsFirstRows() throws IOException {
        Connectors.writeAll(console("numRows", "1"), Fixtures.payments(3, 5));
        Connectors.writeAll(console(), List.of());

        assertThat(printed.toString(UTF_8)).isEqualTo("""
                -------------------------------------------
                Batch: 0
                -------------------------------------------
                +---+-----+------+
                | id| note|amount|
                +---+-----+------+
                |  3|plain|  0.75|
                +---+-----+------+
                only showing top 1 row

                """);
    }

    @Test
    void linesKeepTheContract() throws Exception {
        JsonReader reader = new JsonReader(Fixtures.PAYMENTS, Settings.DEFAULT);
        SinkContract.Destination screen = new SinkContract.Destination() {
            @Override
            public Sink newSink() {
                return console("format", "json");
            }

            @Override
            public List<Row> visibleRows() {
                return printed.toString(UTF_8)
                        .lines()
                        .map(line -> {
                            reader.read(Slice.of(line));
                            return (Row) Values.fromSlice(reader.value(), Fixtures.PAYMENTS);
                        })
                        .toList();
            }
        };

        SinkContract.verify(
                () -> {
                    printed.reset();
                    return screen;
                },
                Fixtures::payment);
    }
}
