package dev.gyre.operators.internal.stateful;

import dev.gyre.api.DataType;
import dev.gyre.checkpoint.internal.memory.Fetchable;
import dev.gyre.checkpoint.internal.state.KeyGroups;
import dev.gyre.checkpoint.internal.state.StateCursor;
import dev.gyre.operators.internal.codegen.Template;
import dev.gyre.operators.internal.expression.ColumnRef;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Types;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.Layout;
import dev.gyre.operators.internal.row.SliceBuilder;
import java.lang.invoke.MethodHandles;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Computes a row's key and finds it in a table. One whole number, date or timestamp goes to the table as a long;
 * any other key, and a null, as the bytes of a row in which equal values have equal bytes.
 */
public abstract class RowKey {
    private static final Template<RowKey> COMPUTED_KEY =
            new Template<>(MethodHandles.lookup(), RowKey.class, ComputedKey.class);
    private static final int COMPUTED = -1;

    private final int[] nullMatchesNothing;
    private final boolean numeric;
    private final int column;
    private final SliceBuilder extended = new SliceBuilder(Integer.MAX_VALUE);
    private final KeyGroups groups = new KeyGroups();
    private @Nullable BinaryRow bytes;
    private long number;

    /** A value of a key, and whether a null in it equals another null. */
    public record Part(Expression value, boolean nullSafe) {}

    public static RowKey of(List<Part> parts, OperatorContext context) {
        List<Expression> values = parts.stream().map(Part::value).toList();
        return ColumnKey.serves(values)
                ? new ColumnKey(parts, context.settings())
                : context.own(
                        COMPUTED_KEY, parts, context.compiler().key(values).create(context.rows()));
    }

    RowKey(List<Part> parts) {
        List<Expression> values = parts.stream().map(Part::value).toList();

        nullMatchesNothing = IntStream.range(0, parts.size())
                .filter(i -> !parts.get(i).nullSafe())
                .toArray();
        numeric = values.size() == 1 && isWholeNumber(values.get(0).type());
        column = numeric && values.get(0) instanceof ColumnRef reference ? reference.index() : COMPUTED;
    }

    /** Whether a type's slots are equal, and are ordered, exactly as its values are. */
    public static boolean isWholeNumber(DataType type) {
        return Layout.of(type) != Layout.SLICE && !Types.isFloatingPoint(type);
    }

    /** Takes this row's key. Returns false if it holds a null that equals nothing. */
    public abstract boolean read(BinaryRow row);

    /** Takes the key if it is a number in one of the row's columns, and tells whether it is. */
    final boolean takeNumber(BinaryRow row) {
        if (column != COMPUTED && !row.isNull(column)) {
            number = row.getLong(column);
            if (bytes != null) {
                bytes = null;
            }
            return true;
        }
        return false;
    }

    /** Takes the row of the key's values, and gives what {@link #read} does. */
    final boolean take(BinaryRow key) {

        if (numeric && !key.isNull(0)) {
            number = key.getLong(0);
            bytes = null;
            return true;
        }
        bytes = key;
        for (int index : nullMatchesNothing) {
            if (key.isNull(index)) {
                return false;
            }
        }
        return true;
    }

    /** The key group of the key that was read last. */
    public final int group() {
        return bytes == null ? groups.groupOf(number) : groups.groupOf(bytes.buffer(), bytes.offset(), bytes.length());
    }

    public final boolean find(StateCursor cursor) {
        return bytes == null ? cursor.find(number) : cursor.find(bytes.buffer(), bytes.offset(), bytes.length());
    }

    /** Tells that the key is about to be looked up. */
    final void expect(Fetchable table) {
        if (bytes == null) {
            table.expect(number);
        } else {
            table.expect(bytes.buffer(), bytes.offset(), bytes.length());
        }
    }

    /** Whether the key that was read last is one {@link #number}. */
    public final boolean isNumber() {
        return bytes == null;
    }

    public final long number() {
        return number;
    }

    final int length() {
        return bytes == null ? Long.BYTES : bytes.length();
    }

    /** Returns whether the key is new. */
    public final boolean findOrCreate(StateCursor cursor, int valueBytes) {
        return bytes == null
                ? cursor.findOrCreate(number, valueBytes)
                : cursor.findOrCreate(bytes.buffer(), bytes.offset(), bytes.length(), valueBytes);
    }

    /** Finds the key followed by one more number. */
    public final boolean find(StateCursor cursor, long suffix) {
        if (bytes == null) {
            return cursor.find(number, suffix);
        }
        extend(bytes, suffix);
        return cursor.find(extended.buffer(), 0, extended.length());
    }

    /** Finds or creates the key followed by one more number. Returns whether it is new. */
    public final boolean findOrCreate(StateCursor cursor, long suffix, int valueBytes) {
        if (bytes == null) {
            return cursor.findOrCreate(number, suffix, valueBytes);
        }
        extend(bytes, suffix);
        return cursor.findOrCreate(extended.buffer(), 0, extended.length(), valueBytes);
    }

    private void extend(BinaryRow key, long suffix) {
        extended.clear().append(key.buffer(), key.offset(), key.length()).appendLong(suffix);
    }
}
