package dev.gyre.operators.internal.row;

import dev.gyre.api.AtomicType;
import dev.gyre.api.DataType;
import dev.gyre.api.DecimalType;
import dev.gyre.api.GyreException;
import dev.gyre.api.StructField;
import dev.gyre.api.StructType;

/** What users are told when they read or write a column in the wrong way. */
public final class Columns {
    private Columns() {}

    public static GyreException noSuchIndex(StructType schema, int index) {
        return new GyreException(
                "INVALID_COLUMN_INDEX",
                "There is no column %d. Counting from 0, the columns are %s."
                        .formatted(index, String.join(", ", schema.fieldNames())));
    }

    public static GyreException wrongSetter(StructType schema, int index, String setter) {
        return new GyreException(
                "WRONG_SETTER",
                "%s cannot set %s. Use set%s."
                        .formatted(
                                setter,
                                describe(schema, index),
                                accessor(schema.field(index).dataType())));
    }

    static GyreException wrongGetter(StructType schema, int index, String getter) {
        return new GyreException(
                "WRONG_GETTER",
                "%s cannot read %s. Use get%s."
                        .formatted(
                                getter,
                                describe(schema, index),
                                accessor(schema.field(index).dataType())));
    }

    static GyreException nullPrimitive(StructType schema, int index, String getter) {
        return new GyreException(
                "ROW_VALUE_IS_NULL",
                "%s cannot read %s, because it is null. Ask isNullAt first."
                        .formatted(getter, describe(schema, index)));
    }

    public static String describe(StructType schema, int index) {
        StructField field = schema.field(index);
        return "column %d (%s %s)"
                .formatted(index, field.name(), field.dataType().sql());
    }

    private static String accessor(DataType type) {
        if (!(type instanceof AtomicType atomic)) {
            return type instanceof DecimalType ? "Decimal" : "";
        }
        return switch (atomic) {
            case BOOLEAN -> "Boolean";
            case TINYINT -> "Byte";
            case SMALLINT -> "Short";
            case INT -> "Int";
            case BIGINT -> "Long";
            case FLOAT -> "Float";
            case DOUBLE -> "Double";
            case STRING -> "String";
            case BINARY -> "Bytes";
            case DATE -> "LocalDate";
            case TIMESTAMP, TIMESTAMP_NTZ -> "EpochMicros";
            case VOID -> "";
        };
    }
}
