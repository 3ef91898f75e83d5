package dev.gyre.io.jdbc.internal;

import dev.gyre.api.ArrayType;
import dev.gyre.api.DataType;
import dev.gyre.api.DecimalType;
import dev.gyre.api.GyreException;
import dev.gyre.operators.internal.Names;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.ResultSetMetaData;
import java.sql.SQLException;
import java.sql.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** A column as the database describes it. */
record TableColumn(String name, int jdbcType, String typeName, int precision, int scale) {
    private static final DecimalType UNBOUNDED = new DecimalType(DecimalType.MAX_PRECISION, 18);

    /** The columns of a table or of a subquery with its alias. */
    static List<TableColumn> of(Database database, Connection connection, String from) throws SQLException {
        try (PreparedStatement statement = database.prepare(connection, "SELECT * FROM " + from + " WHERE 1 = 0");
                ResultSet none = statement.executeQuery()) {
            ResultSetMetaData about = none.getMetaData();
            List<TableColumn> columns = new ArrayList<>();
            for (int i = 1; i <= about.getColumnCount(); i++) {
                columns.add(new TableColumn(
                        about.getColumnLabel(i),
                        about.getColumnType(i),
                        about.getColumnTypeName(i).toLowerCase(Locale.ROOT),
                        about.getPrecision(i),
                        about.getScale(i)));
            }
            return columns;
        }
    }

    /** The column of this name, in this case if there is one and else in any. */
    static TableColumn find(List<TableColumn> columns, String name, String table) {
        return Stream.concat(
                        columns.stream().filter(column -> column.name.equals(name)),
                        columns.stream().filter(column -> column.name.equalsIgnoreCase(name)))
                .findFirst()
                .orElseThrow(() -> new GyreException(
                        "COLUMN_NOT_DEFINED_IN_TABLE",
                        "%s has no column %s. Add it there, or leave it out of the query.%s"
                                .formatted(
                                        table,
                                        name,
                                        Names.suggest(
                                                name,
                                                columns.stream()
                                                        .map(TableColumn::name)
                                                        .toList()))));
    }

    /** PostgreSQL's driver reports both kinds of timestamp as one type. */
    boolean hasZone() {
        return jdbcType == Types.TIMESTAMP_WITH_TIMEZONE || typeName.endsWith("timestamptz");
    }

    /** @param localTime the type for a timestamp that has no zone */
    DataType type(DataType localTime) {
        boolean unsigned = typeName.contains("unsigned");
        return switch (jdbcType) {
            case Types.BOOLEAN -> DataType.BOOLEAN;
            case Types.BIT -> precision > 1 ? DataType.STRING : DataType.BOOLEAN;
            case Types.TINYINT, Types.SMALLINT -> unsigned ? DataType.INT : DataType.SMALLINT;
            case Types.INTEGER -> unsigned ? DataType.BIGINT : DataType.INT;
            case Types.BIGINT -> unsigned ? new DecimalType(20, 0) : DataType.BIGINT;
            case Types.REAL -> DataType.FLOAT;
            case Types.FLOAT, Types.DOUBLE -> typeName.equals("money") ? DataType.STRING : DataType.DOUBLE;
            case Types.NUMERIC, Types.DECIMAL -> decimal();
            case Types.BINARY, Types.VARBINARY, Types.LONGVARBINARY, Types.BLOB ->
                typeName.equals("uuid") ? DataType.STRING : DataType.BINARY;
            case Types.DATE -> DataType.DATE;
            case Types.TIMESTAMP, Types.TIMESTAMP_WITH_TIMEZONE -> hasZone() ? DataType.TIMESTAMP : localTime;
            case Types.ARRAY -> new ArrayType(element().type(localTime));
            default -> DataType.STRING;
        };
    }

    private DataType decimal() {
        if (precision < 1 || precision > DecimalType.MAX_PRECISION || scale < 0 || scale > precision) {
            return precision > 0 && scale == 0 ? new DecimalType(DecimalType.MAX_PRECISION, 0) : UNBOUNDED;
        }
        return new DecimalType(precision, scale);
    }

    /** What an array holds. JDBC does not say, so this goes by PostgreSQL's names, such as {@code _int4}. */
    TableColumn element() {
        String element = typeName.replaceFirst("^_| array$", "");
        int type = switch (element) {
            case "bool", "boolean" -> Types.BOOLEAN;
            case "int2", "smallint" -> Types.SMALLINT;
            case "int4", "integer" -> Types.INTEGER;
            case "int8", "bigint" -> Types.BIGINT;
            case "float4", "real" -> Types.REAL;
            case "float8", "double precision" -> Types.DOUBLE;
            case "numeric" -> Types.NUMERIC;
            case "bytea" -> Types.BINARY;
            case "date" -> Types.DATE;
            case "timestamp", "timestamptz" -> Types.TIMESTAMP;
            default -> Types.VARCHAR;
        };
        return new TableColumn(name, type, element, precision, scale);
    }
}
