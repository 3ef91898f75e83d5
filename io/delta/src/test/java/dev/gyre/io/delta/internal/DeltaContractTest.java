package dev.gyre.io.delta.internal;

import dev.gyre.api.Row;
import dev.gyre.api.StructType;
import dev.gyre.connector.ConnectorContext;
import dev.gyre.connector.OutputMode;
import dev.gyre.connector.Sink;
import dev.gyre.connector.Source;
import dev.gyre.connector.testkit.Connectors;
import dev.gyre.connector.testkit.SinkContract;
import dev.gyre.connector.testkit.SourceContract;
import dev.gyre.operators.internal.row.RowView;
import dev.gyre.operators.internal.row.Values;
import java.io.IOException;
import java.nio.file.Files;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

class DeltaContractTest extends Tables {
    private static final StructType COLUMNS = StructType.fromDDL("id INT, k INT");

    private static Row row(int number) {
        return new RowView(COLUMNS, Values.row(COLUMNS, List.of(number, 0)));
    }

    private ConnectorContext context(String table) {
        return Connectors.context(Map.of("path", table(table).toString()), true);
    }

    @Test
    void theSinkKeepsItsContract() throws Exception {
        AtomicInteger tables = new AtomicInteger();
        SinkContract.verify(
                () -> new SinkContract.Destination() {
                    private final String name = "t" + tables.incrementAndGet();

                    @Override
                    public Sink newSink() {
                        return new DeltaConnector().sink(COLUMNS, OutputMode.APPEND, context(name));
                    }

                    @Override
                    public List<Row> visibleRows() throws IOException {
                        return Files.notExists(commit(name, 0))
                                ? List.of()
                                : Connectors.readAll(new DeltaConnector().source(COLUMNS, context(name)));
                    }
                },
                DeltaContractTest::row);
    }

    @Test
    void theSourceKeepsItsContract() throws Exception {
        gyre.sql("CREATE TABLE t (id INT, k INT) PARTITIONED BY (k)");
        SourceContract.verify(
                new SourceContract.Feed() {
                    @Override
                    public Source newSource() {
                        return new DeltaConnector().source(COLUMNS, context("t"));
                    }

                    @Override
                    public void add(List<Row> rows) {
                        gyre.createDataFrame(rows, COLUMNS)
                                .write()
                                .mode("append")
                                .option("maxRecordsPerFile", 2)
                                .saveAsTable("t");
                    }
                },
                DeltaContractTest::row);
    }
}
