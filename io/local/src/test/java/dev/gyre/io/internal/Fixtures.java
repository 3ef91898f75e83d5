package dev.gyre.io.internal;

import dev.gyre.api.Row;
import dev.gyre.api.RowBuilder;
import dev.gyre.api.StructType;
import dev.gyre.connector.BadRecordException;
import dev.gyre.connector.Connector;
import dev.gyre.connector.ConnectorContext;
import dev.gyre.connector.OutputMode;
import dev.gyre.connector.Sink;
import dev.gyre.connector.Source;
import dev.gyre.connector.Split;
import dev.gyre.connector.SplitReader;
import dev.gyre.connector.testkit.Connectors;
import dev.gyre.connector.testkit.SinkContract;
import dev.gyre.connector.testkit.SourceContract;
import dev.gyre.operators.internal.Settings;
import dev.gyre.operators.internal.json.JsonWriter;
import dev.gyre.operators.internal.row.RowView;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** What the tests of connectors share. */
public final class Fixtures {
    public static final StructType PAYMENTS = StructType.fromDDL("id BIGINT, note STRING, amount DOUBLE");

    private Fixtures() {}

    public static Row payment(int id) {
        return new RowBuilder(PAYMENTS)
                .setLong(0, id)
                .setString(1, id % 3 == 0 ? "plain" : "é, \"quoted\"\n" + id)
                .setDouble(2, id / 4.0)
                .build();
    }

    public static List<Row> payments(int from, int to) {
        return IntStream.range(from, to).mapToObj(Fixtures::payment).toList();
    }

    /** The options are keys and values by turns. */
    public static ConnectorContext context(Path path, boolean streaming, String... options) {
        Map<String, String> all = new HashMap<>(Map.of("path", path.toString()));
        for (int i = 0; i < options.length; i += 2) {
            all.put(options[i], options[i + 1]);
        }
        return Connectors.context(all, streaming);
    }

    /** Reads as a batch, with the schema that the connector finds if the DDL is null. */
    public static List<Row> read(Connector connector, Path path, String ddl, String... options) throws IOException {
        ConnectorContext context = context(path, false, options);
        StructType schema = connector.schema(ddl == null ? null : StructType.fromDDL(ddl), context);
        return Connectors.readAll(connector.source(schema, context));
    }

    public static void write(Connector connector, Path path, List<Row> rows, String... options) throws IOException {
        Connectors.writeAll(
                connector.sink(rows.get(0).schema(), OutputMode.APPEND, context(path, false, options)), rows);
    }

    /** Rows as JSON with single quotes, which is short to write down. */
    public static List<String> json(List<Row> rows) {
        return rows.stream()
                .map(row -> new JsonWriter(row.schema(), Settings.DEFAULT)
                        .write(RowView.binary(row))
                        .toString()
                        .replace('"', '\''))
                .toList();
    }

    /** The rows of an open source, with the position of each bad record in its place. */
    public static List<String> drain(Source source) throws IOException {
        List<String> seen = new ArrayList<>();
        for (Split split : Connectors.discoverAll(source)) {
            try (SplitReader reader = source.read(split)) {
                while (true) {
                    try {
                        Row row = reader.next();
                        if (row == null) {
                            break;
                        }
                        seen.addAll(json(List.of(row)));
                    } catch (BadRecordException e) {
                        seen.add(e.condition().replaceAll("\\..*", "")
                                + e.position().replaceAll(".* (line|index)", " at"));
                    }
                }
            }
        }
        return seen;
    }

    public static SinkContract.Destination destination(Connector connector, Path path, String... options)
            throws IOException {
        Files.createDirectories(path);
        return new SinkContract.Destination() {
            @Override
            public Sink newSink() {
                return connector.sink(PAYMENTS, OutputMode.APPEND, context(path, true, options));
            }

            @Override
            public List<Row> visibleRows() throws IOException {
                return read(connector, path, PAYMENTS.toDDL());
            }
        };
    }

    /** An input that the connector's own sink adds to. */
    public static SourceContract.Feed feed(Connector connector, Path path, String... options) {
        return new SourceContract.Feed() {
            @Override
            public Source newSource() {
                return connector.source(PAYMENTS, context(path, true, options));
            }

            @Override
            public void add(List<Row> rows) throws IOException {
                write(connector, path, rows);
            }
        };
    }
}
