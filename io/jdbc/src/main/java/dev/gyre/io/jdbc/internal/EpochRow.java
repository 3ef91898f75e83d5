package dev.gyre.io.jdbc.internal;

import dev.gyre.api.GyreException;
import dev.gyre.connector.SinkContext;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import org.jspecify.annotations.Nullable;

/** One sink's row in the table of epochs: the last epoch whose rows are in the database. */
record EpochRow(Target target, TableName table, SinkContext owner) {
    private static final String DEFINITION =
            "(checkpoint_id VARCHAR(64) NOT NULL, sink_name VARCHAR(64) NOT NULL, epoch BIGINT NOT NULL, PRIMARY KEY (checkpoint_id, sink_name))";
    private static final String OWN = " WHERE checkpoint_id = ? AND sink_name = ?";

    /** The epoch, after creating the table and the row if they are missing. */
    long open(Connection connection) throws SQLException {
        target.createIfAbsent(connection, table, DEFINITION);
        Long epoch = lock(connection);
        if (epoch == null) {
            update(
                    connection,
                    "INSERT INTO " + table.sql(connection) + " (epoch, checkpoint_id, sink_name) VALUES (?, ?, ?)",
                    0);
        }
        return epoch == null ? 0 : epoch;
    }

    /** Records an epoch in the open transaction, unless it or a later one is there already. */
    boolean advanceTo(Connection connection, long epoch) throws SQLException {
        Long last = lock(connection);
        if (last == null) {
            throw new GyreException(
                    "SINK_STATE_MISSING",
                    "The row of this query has gone from %s, so there is no telling which rows are in %s. Put it back."
                            .formatted(table, target.name()));
        }
        if (last < epoch) {
            update(connection, "UPDATE " + table.sql(connection) + " SET epoch = ?" + OWN, epoch);
        }
        return last < epoch;
    }

    /** Writes before it reads, and so waits for the outcome of a commit that a dead process or connection had sent. */
    private @Nullable Long lock(Connection connection) throws SQLException {
        update(connection, "UPDATE " + table.sql(connection) + " SET epoch = epoch + ?" + OWN, 0);
        try (PreparedStatement select =
                target.database().prepare(connection, "SELECT epoch FROM " + table.sql(connection) + OWN)) {
            select.setString(1, owner.checkpointId());
            select.setString(2, owner.sinkName());
            try (ResultSet row = select.executeQuery()) {
                return row.next() ? row.getLong(1) : null;
            }
        }
    }

    private void update(Connection connection, String sql, long number) throws SQLException {
        try (PreparedStatement statement = target.database().prepare(connection, sql)) {
            statement.setLong(1, number);
            statement.setString(2, owner.checkpointId());
            statement.setString(3, owner.sinkName());
            statement.executeUpdate();
        }
    }
}
