package dev.gyre.io.jdbc.internal;

import static java.util.Objects.requireNonNull;

import dev.gyre.api.Row;
import java.nio.ByteBuffer;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.SQLFeatureNotSupportedException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Sends rows to a table in the connection's open transaction. With a key, PostgreSQL upserts in one statement. Any other
 * database is sent an update, and then an insert for each row that the update did not find.
 */
final class TableWriter {
    private final Database database;
    private final Connection connection;
    private final String table;
    private final List<TableColumn> columns;
    private final List<Integer> key;
    private final SqlValues values;
    private final List<Integer> all;
    private final List<Integer> updated;
    private final List<String> names = new ArrayList<>();

    TableWriter(
            Database database,
            Connection connection,
            String table,
            List<TableColumn> columns,
            List<Integer> key,
            SqlValues values)
            throws SQLException {
        this.database = database;
        this.connection = connection;
        this.table = table;
        this.columns = columns;
        this.key = key;
        this.values = values;
        all = IntStream.range(0, columns.size()).boxed().toList();
        updated = key.size() == all.size()
                ? key
                : all.stream().filter(column -> !key.contains(column)).toList();
        for (TableColumn column : columns) {
            names.add(TableName.quote(connection, column.name()));
        }
    }

    void write(List<Row> rows) throws SQLException {
        String insert = "INSERT INTO %s (%s) VALUES (%s)".formatted(table, join(all, "%s", ", "), join(all, "?", ", "));
        if (key.isEmpty()) {
            send(insert, all, rows);
            return;
        }
        List<Row> latest = latestOfEachKey(rows);
        if (database.isPostgres()) {
            send(
                    insert
                            + " ON CONFLICT (%s) DO UPDATE SET %s"
                                    .formatted(join(key, "%s", ", "), join(updated, "%1$s = EXCLUDED.%1$s", ", ")),
                    all,
                    latest);
            return;
        }
        int[] found = send(
                "UPDATE %s SET %s WHERE %s"
                        .formatted(table, join(updated, "%s = ?", ", "), join(key, "%s = ?", " AND ")),
                Stream.concat(updated.stream(), key.stream()).toList(),
                latest);
        if (IntStream.of(found).anyMatch(count -> count < 0)) {
            throw new SQLFeatureNotSupportedException(
                    "An upsert needs the driver to count the rows of each update. Turn off its bulk statements.");
        }
        send(
                insert,
                all,
                IntStream.range(0, found.length)
                        .filter(i -> found[i] == 0)
                        .mapToObj(latest::get)
                        .toList());
    }

    /** One statement may not change a row twice, and a driver may turn a batch into one statement. */
    private List<Row> latestOfEachKey(List<Row> rows) {
        Map<List<Object>, Row> latest = new LinkedHashMap<>();
        for (Row row : rows) {
            latest.put(
                    key.stream()
                            .map(column -> comparable(requireNonNull(row.get(column))))
                            .toList(),
                    row);
        }
        return List.copyOf(latest.values());
    }

    private static Object comparable(Object value) {
        if (value instanceof Double || value instanceof Float) {
            // To a database the two zeros are one key.
            return ((Number) value).doubleValue() + 0.0;
        }
        return value instanceof byte[] bytes ? ByteBuffer.wrap(bytes) : value;
    }

    private String join(List<Integer> chosen, String pattern, String separator) {
        return chosen.stream()
                .map(column -> pattern.formatted(names.get(column)))
                .collect(Collectors.joining(separator));
    }

    private int[] send(String sql, List<Integer> parameters, List<Row> rows) throws SQLException {
        if (rows.isEmpty()) {
            return new int[0];
        }
        try (PreparedStatement statement = database.prepare(connection, sql)) {
            for (Row row : rows) {
                for (int i = 0; i < parameters.size(); i++) {
                    int column = parameters.get(i);
                    values.bind(statement, i + 1, row.get(column), columns.get(column));
                }
                statement.addBatch();
            }
            return statement.executeBatch();
        }
    }
}
