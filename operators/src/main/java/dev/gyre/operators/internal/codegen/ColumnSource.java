package dev.gyre.operators.internal.codegen;

import dev.gyre.api.DataType;
import dev.gyre.operators.internal.expression.ColumnRef;
import dev.gyre.operators.internal.row.Layout;
import dev.gyre.operators.internal.row.Slice;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;

/** Where the columns that expressions refer to come from. */
@FunctionalInterface
interface ColumnSource {
    /** Fresh code for one use of a column. */
    Code read(ColumnRef column);

    /** The columns of the row in this variable. */
    static ColumnSource of(ClassBuilder out, String row) {
        Map<Integer, String> views = new HashMap<>();
        return column -> field(
                out,
                row,
                column.index(),
                column.type(),
                () -> views.computeIfAbsent(column.index(), unused -> out.object(Slice.class, context -> new Slice())));
    }

    /** The columns of {@code left} followed by those of {@code right}. */
    static ColumnSource ofPair(ClassBuilder out, int leftSize) {
        ColumnSource left = of(out, "left");
        ColumnSource right = of(out, "right");
        return column -> column.index() < leftSize
                ? left.read(column)
                : right.read(new ColumnRef(column.index() - leftSize, column.name(), column.type(), true));
    }

    /** Reads a field of a row. The slot of a null is zero, so there is no need to ask first. */
    static Code field(ClassBuilder out, String row, int index, DataType type, Supplier<String> view) {
        String isNull = out.name("isNull");
        String value = out.name("value");
        String arguments = Layout.of(type) == Layout.SLICE ? index + ", " + view.get() : Integer.toString(index);
        return new Code(
                "boolean %s = %s.isNull(%d);\n%s %s = %s.get%s(%s);\n"
                        .formatted(isNull, row, index, Java.type(type), value, row, Java.accessor(type), arguments),
                isNull,
                value);
    }
}
