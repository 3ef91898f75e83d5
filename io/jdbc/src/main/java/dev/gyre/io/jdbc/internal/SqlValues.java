package dev.gyre.io.jdbc.internal;

import dev.gyre.api.ArrayType;
import dev.gyre.api.AtomicType;
import dev.gyre.api.DataType;
import dev.gyre.api.DecimalType;
import dev.gyre.api.GyreException;
import dev.gyre.api.StructField;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.sql.Array;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Carries values between rows and a driver. A timestamp column without a zone holds the session's local time. */
record SqlValues(ZoneId zone) {
    /** The type that a new table gets for a column. */
    static String ddl(StructField column, boolean postgres) {
        return ddl(column.dataType(), column, postgres);
    }

    private static String ddl(DataType type, StructField column, boolean postgres) {
        if (type instanceof DecimalType decimal) {
            return "NUMERIC(%d, %d)".formatted(decimal.precision(), decimal.scale());
        }
        if (type instanceof ArrayType array && !(array.elementType() instanceof ArrayType)) {
            return ddl(array.elementType(), column, postgres) + " ARRAY";
        }
        if (!(type instanceof AtomicType atomic)) {
            throw new GyreException(
                    "UNSUPPORTED_DATA_TYPE_FOR_DATASOURCE",
                    "JDBC cannot hold the column %s. Turn it into a string, with to_json or CAST."
                            .formatted(column.toDDL()));
        }
        return switch (atomic) {
            case BOOLEAN -> "BOOLEAN";
            case TINYINT, SMALLINT -> "SMALLINT";
            case INT -> "INTEGER";
            case BIGINT -> "BIGINT";
            case FLOAT -> "REAL";
            case DOUBLE -> "DOUBLE PRECISION";
            case STRING, VOID -> postgres ? "TEXT" : "VARCHAR(4000)";
            case BINARY -> postgres ? "BYTEA" : "BLOB";
            case DATE -> "DATE";
            case TIMESTAMP -> "TIMESTAMP WITH TIME ZONE";
            case TIMESTAMP_NTZ -> "TIMESTAMP";
        };
    }

    void bind(PreparedStatement statement, int index, @Nullable Object value, TableColumn column) throws SQLException {
        if (value == null) {
            // PostgreSQL's driver would take an enum's null for a varchar.
            statement.setNull(
                    index,
                    column.jdbcType() == Types.VARCHAR || column.typeName().equals("money")
                            ? Types.NULL
                            : column.jdbcType());
        } else if (value instanceof List<?> list) {
            TableColumn element = column.element();
            statement.setArray(
                    index, statement.getConnection().createArrayOf(element.typeName(), elements(list, element)));
        } else {
            statement.setObject(index, forDriver(value, column));
        }
    }

    private Object[] elements(List<?> list, TableColumn element) {
        return element.jdbcType() == Types.BINARY
                ? list.toArray(new byte[0][])
                : list.stream()
                        .map(item -> item == null ? null : forDriver(item, element))
                        .toArray();
    }

    private Object forDriver(Object value, TableColumn column) {
        if (value instanceof Instant instant) {
            return column.hasZone() ? instant.atOffset(ZoneOffset.UTC) : LocalDateTime.ofInstant(instant, zone);
        }
        if (value instanceof LocalDateTime local && column.hasZone()) {
            return local.atZone(zone).toOffsetDateTime();
        }
        return value instanceof Byte small ? Short.valueOf(small) : value;
    }

    @Nullable
    Object read(ResultSet rows, int index, DataType type, TableColumn column) throws SQLException {
        Object value;
        if (type instanceof DecimalType decimal) {
            BigDecimal number = rows.getBigDecimal(index);
            value = number == null ? null : number.setScale(decimal.scale(), RoundingMode.HALF_UP);
        } else if (type instanceof ArrayType array) {
            Array items = rows.getArray(index);
            return items == null ? null : list(items, array.elementType(), column.element());
        } else {
            value = atomic(rows, index, (AtomicType) type, column);
        }
        return rows.wasNull() ? null : value;
    }

    private List<@Nullable Object> list(Array array, DataType type, TableColumn element) throws SQLException {
        List<@Nullable Object> list = new ArrayList<>();
        try (ResultSet items = array.getResultSet()) {
            while (items.next()) {
                list.add(read(items, 2, type, element));
            }
        }
        return list;
    }

    private @Nullable Object atomic(ResultSet rows, int index, AtomicType type, TableColumn column)
            throws SQLException {
        return switch (type) {
            case VOID -> rows.getObject(index);
            case BOOLEAN -> rows.getBoolean(index);
            case TINYINT -> rows.getByte(index);
            case SMALLINT -> rows.getShort(index);
            case INT -> rows.getInt(index);
            case BIGINT -> rows.getLong(index);
            case FLOAT -> rows.getFloat(index);
            case DOUBLE -> rows.getDouble(index);
            case STRING -> rows.getString(index);
            case BINARY -> rows.getBytes(index);
            case DATE -> rows.getObject(index, LocalDate.class);
            case TIMESTAMP, TIMESTAMP_NTZ -> time(rows, index, type == DataType.TIMESTAMP, column);
        };
    }

    private @Nullable Object time(ResultSet rows, int index, boolean instant, TableColumn column) throws SQLException {
        if (column.hasZone()) {
            OffsetDateTime time = rows.getObject(index, OffsetDateTime.class);
            return time == null ? null : instant ? time.toInstant() : LocalDateTime.ofInstant(time.toInstant(), zone);
        }
        LocalDateTime time = rows.getObject(index, LocalDateTime.class);
        return time == null || !instant ? time : time.atZone(zone).toInstant();
    }
}
