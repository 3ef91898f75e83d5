package dev.gyre.engine.internal.session;

import dev.gyre.api.ArrayType;
import dev.gyre.api.DataType;
import dev.gyre.api.MapType;
import dev.gyre.api.StructType;
import dev.gyre.operators.internal.expression.Types;
import java.util.Locale;
import java.util.stream.Collectors;

/** Spark's other two spellings of types. */
public final class SchemaText {
    private SchemaText() {}

    /** As {@code DESCRIBE} has it: {@code array<struct<id:bigint>>}. */
    public static String simple(DataType type) {
        if (type instanceof StructType struct) {
            return struct.fields().stream()
                    .map(field -> field.name() + ":" + simple(field.dataType()))
                    .collect(Collectors.joining(",", "struct<", ">"));
        }
        return Types.isNested(type)
                ? Types.parts(type).stream()
                        .map(SchemaText::simple)
                        .collect(Collectors.joining(",", name(type) + "<", ">"))
                : type.sql().toLowerCase(Locale.ROOT);
    }

    /** As {@code printSchema} has it. */
    public static String tree(StructType schema) {
        StringBuilder text = new StringBuilder("root\n");
        appendParts(schema, " |", text);
        return text.toString();
    }

    private static void appendParts(DataType type, String indent, StringBuilder text) {
        if (type instanceof StructType struct) {
            struct.fields()
                    .forEach(field -> append(
                            field.name(), field.dataType(), " (nullable = " + field.nullable() + ")", indent, text));
        } else if (type instanceof ArrayType array) {
            append("element", array.elementType(), " (containsNull = true)", indent, text);
        } else if (type instanceof MapType map) {
            append("key", map.keyType(), "", indent, text);
            append("value", map.valueType(), " (valueContainsNull = true)", indent, text);
        }
    }

    private static void append(String label, DataType type, String nulls, String indent, StringBuilder text) {
        text.append(indent)
                .append("-- ")
                .append(label)
                .append(": ")
                .append(name(type))
                .append(nulls)
                .append('\n');
        appendParts(type, indent + "    |", text);
    }

    private static String name(DataType type) {
        if (Types.isNested(type)) {
            return type instanceof StructType ? "struct" : type instanceof ArrayType ? "array" : "map";
        }
        return switch (type.sql()) {
            case "TINYINT" -> "byte";
            case "SMALLINT" -> "short";
            case "INT" -> "integer";
            case "BIGINT" -> "long";
            default -> simple(type);
        };
    }
}
