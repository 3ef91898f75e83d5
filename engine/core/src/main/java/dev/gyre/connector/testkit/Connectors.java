package dev.gyre.connector.testkit;

import dev.gyre.api.Row;
import dev.gyre.connector.ConnectorContext;
import dev.gyre.connector.Options;
import dev.gyre.connector.Sink;
import dev.gyre.connector.SinkContext;
import dev.gyre.connector.Source;
import dev.gyre.connector.Split;
import dev.gyre.connector.SplitReader;
import dev.gyre.engine.internal.session.Configuration;
import dev.gyre.engine.internal.session.Session;
import java.io.IOException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** Uses a connector without a query. */
public final class Connectors {
    private Connectors() {}

    /** The context that a query of a Gyre with default settings would give. */
    public static ConnectorContext context(Map<String, String> options, boolean streaming) {
        return new Session(Configuration.DEFAULT).context(new Options(options), streaming);
    }

    /** Opens a source, reads all that it has now as a batch query would, and closes it. */
    public static List<Row> readAll(Source source) throws IOException {
        try (source) {
            source.open();
            source.limitToAvailable();
            return read(source, discoverAll(source));
        }
    }

    /** The splits that an open source gives until it has no more. */
    public static List<Split> discoverAll(Source source) throws IOException {
        List<Split> splits = new ArrayList<>();
        for (List<Split> more = source.discover(); !more.isEmpty(); more = source.discover()) {
            if (!Collections.disjoint(new HashSet<>(splits), more)) {
                throw new AssertionError("The source gave one of the splits %s for the second time.".formatted(more));
            }
            splits.addAll(more);
        }
        return splits;
    }

    /** Copies of the rows of some splits. */
    public static List<Row> read(Source source, List<Split> splits) throws IOException {
        List<Row> rows = new ArrayList<>();
        for (Split split : splits) {
            try (SplitReader reader = source.read(split)) {
                for (Row row = reader.next(); row != null; row = reader.next()) {
                    rows.add(row.copy());
                }
            }
        }
        return rows;
    }

    /** Opens a sink, gives it these rows as a batch query would, and closes it. */
    public static void writeAll(Sink sink, List<Row> rows) throws IOException {
        try (sink) {
            sink.open(new SinkContext(UUID.randomUUID().toString(), "batch", 0, new byte[0]));
            for (int i = 0; i < rows.size(); i++) {
                sink.write(rows.get(i), new Numbered(1, i, 0));
            }
            sink.endBatch(0);
            sink.publish(1, sink.stage(1));
        }
    }
}
