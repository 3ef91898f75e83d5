package dev.gyre.operators.internal.codegen;

import dev.gyre.api.DataType;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.Layout;
import dev.gyre.operators.internal.row.Value;

/** How values of each {@link Layout} are spelled in generated source. */
final class Java {
    static final String ROW = BinaryRow.class.getName();
    static final String VALUE = Value.class.getName();

    private Java() {}

    static String type(DataType type) {
        return Layout.of(type).javaType().getName();
    }

    /** What follows {@code get} or {@code set} in the names of the methods of rows, writers and holders. */
    static String accessor(DataType type) {
        String name = Layout.of(type).javaType().getSimpleName();
        return Character.toUpperCase(name.charAt(0)) + name.substring(1);
    }

    static String zero(DataType type) {
        return Layout.of(type) == Layout.SLICE ? "((" + type(type) + ") null)" : slot(type, 0);
    }

    /** A constant from its bits. Only digits get into the source. */
    static String slot(DataType type, long slot) {
        return switch (Layout.of(type)) {
            case BOOLEAN -> slot != 0 ? "true" : "false";
            case BYTE, SHORT, INT -> "((" + type(type) + ") (" + slot + "))";
            case LONG -> "(" + slot + "L)";
            case FLOAT -> slot == 0 ? "0.0F" : "Float.intBitsToFloat(" + (int) slot + ")";
            case DOUBLE -> slot == 0 ? "0.0D" : "Double.longBitsToDouble(" + slot + "L)";
            case SLICE -> throw new IllegalArgumentException(type + " is not held in a slot.");
        };
    }

    /** Statements that put a computed value in a {@link Value}. */
    static String store(String holder, DataType type, Code code) {
        String setter = switch (Layout.of(type)) {
            case BYTE, SHORT, INT -> "Long";
            default -> accessor(type);
        };
        return code.ifNull(holder + ".setNull();\n", holder + ".set" + setter + "(" + code.value() + ");\n");
    }

    /** Reads a {@link Value} for as long as it does not change. */
    static Code load(String holder, DataType type) {
        return new Code("", holder + ".isNull()", holder + ".get" + accessor(type) + "()");
    }
}
