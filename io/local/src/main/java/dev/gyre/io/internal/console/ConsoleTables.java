package dev.gyre.io.internal.console;

import dev.gyre.api.Row;
import dev.gyre.api.StructType;
import dev.gyre.connector.ConnectorContext;
import dev.gyre.connector.HeldOutput;
import dev.gyre.connector.OutputNumber;
import dev.gyre.connector.Sink;
import dev.gyre.connector.SinkContext;
import dev.gyre.engine.internal.session.TableText;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;

/** Prints the first rows of each batch or epoch as a table. A stream's batches without rows print nothing. */
final class ConsoleTables implements Sink {
    private static final String RULE = "-".repeat(43);
    private static final int TRUNCATED_WIDTH = 20;

    /** A table's widths depend on all its rows, so more than these are printed as several. */
    private static final int PAGE_ROWS = 10_000;

    private final StructType schema;
    private final ZoneId zone;
    private final boolean streaming;
    private final long mostRows;
    private final int width;
    private final List<Row> page = new ArrayList<>();
    private long rows;

    ConsoleTables(StructType schema, ConnectorContext context) {
        this.schema = schema;
        zone = context.zone();
        streaming = context.streaming();
        mostRows = context.options().getPositive("numRows", 20);
        width = context.options().getBoolean("truncate", true) ? TRUNCATED_WIDTH : 0;
    }

    @Override
    public String destination() {
        return "console";
    }

    @Override
    public Guarantee guarantee() {
        return Guarantee.AT_LEAST_ONCE;
    }

    @Override
    public HeldOutput open(SinkContext context) {
        return HeldOutput.NOTHING;
    }

    @Override
    public void write(Row row, OutputNumber number) {
        if (rows++ < mostRows) {
            if (page.size() == PAGE_ROWS) {
                print("", "");
            }
            page.add(row.copy());
        }
    }

    @Override
    public void endBatch(long batchId) {
        if (rows > 0 || !streaming) {
            String more =
                    rows > mostRows ? "only showing top " + mostRows + (mostRows == 1 ? " row\n" : " rows\n") : "";
            print(streaming ? RULE + "\nBatch: " + batchId + "\n" + RULE + "\n" : "", more + (streaming ? "\n" : ""));
        }
        rows = 0;
    }

    private void print(String before, String after) {
        System.out.print(before + new TableText(schema, page, width, zone).grid() + after);
        page.clear();
        ConsoleConnector.flush(System.out);
    }
}
