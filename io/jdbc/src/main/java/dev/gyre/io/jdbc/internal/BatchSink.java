package dev.gyre.io.jdbc.internal;

import static java.util.Objects.requireNonNull;

import dev.gyre.api.GyreException;
import dev.gyre.api.Row;
import dev.gyre.connector.HeldOutput;
import dev.gyre.connector.OutputNumber;
import dev.gyre.connector.Sink;
import dev.gyre.connector.SinkContext;
import dev.gyre.io.internal.SaveMode;
import dev.gyre.operators.internal.row.RowView;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes a batch query's rows as they come, in one transaction. */
final class BatchSink implements Sink {
    private final Target target;
    private final Database database;
    private final SaveMode mode;
    private final List<Row> unsent = new ArrayList<>();
    /** Null if the table is to be left as it is. */
    private @Nullable TableWriter writer;

    BatchSink(Target target, SaveMode mode) {
        this.target = target;
        this.mode = mode;
        database = target.database();
    }

    @Override
    public String destination() {
        return target.destination();
    }

    @Override
    public Guarantee guarantee() {
        return Guarantee.EXACTLY_ONCE_AT_COMMIT;
    }

    @Override
    public HeldOutput open(SinkContext context) throws IOException {
        boolean existed = !database.<Boolean>transact(database.patience(), target::createIfAbsent);
        if (existed && mode == SaveMode.ERROR_IF_EXISTS) {
            throw new GyreException(
                    "TABLE_OR_VIEW_ALREADY_EXISTS",
                    "The table %s exists. Use the mode append or overwrite.".formatted(target.name()));
        }
        if (!existed || mode != SaveMode.IGNORE) {
            writer = database.begin(database.patience(), connection -> {
                if (mode == SaveMode.OVERWRITE) {
                    target.deleteAll(connection);
                }
                return target.writer(connection, target.schema());
            });
        }
        return HeldOutput.NOTHING;
    }

    @Override
    public void write(Row row, OutputNumber number) throws IOException {
        if (writer != null) {
            target.check(RowView.binary(row));
            unsent.add(row.copy());
            if (unsent.size() >= target.batchSize()) {
                flush();
            }
        }
    }

    /** Nothing is tried again, since a new connection would lack the rows that went before. */
    @Override
    public void flush() throws IOException {
        if (!unsent.isEmpty()) {
            database.begin(Duration.ZERO, connection -> {
                requireNonNull(writer).write(unsent);
                return unsent.size();
            });
            unsent.clear();
        }
    }

    @Override
    public void publish(long epoch, byte[] staged) throws IOException {
        database.transact(Duration.ZERO, connection -> epoch);
    }

    @Override
    public void close() {
        database.close();
    }
}
