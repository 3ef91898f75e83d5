package dev.gyre.operators.internal.aggregate.group;

import dev.gyre.api.DataType;
import dev.gyre.checkpoint.internal.state.StateCursor;
import dev.gyre.operators.internal.codegen.Projection;
import dev.gyre.operators.internal.expression.ColumnRef;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.FieldWriter;
import dev.gyre.operators.internal.row.Layout;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.SliceBuilder;
import dev.gyre.operators.internal.stateful.KeyGrouper;
import dev.gyre.operators.internal.stateful.KeyedLookup;
import dev.gyre.operators.internal.stateful.OperatorContext;
import dev.gyre.operators.internal.stateful.RowKey;
import dev.gyre.operators.internal.stateful.TimeColumn;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Turns a row's keys into bytes that are equal exactly if the keys are, and back. The two commonest kinds of key are
 * read where they lie, and take no more room than their value.
 *
 * <pre>
 * one whole number    | its slot |
 * one string          | its bytes, and a zero more if all of them are zero |
 * either, if null     no bytes
 * any other keys      a row of them, with one NaN and one zero
 * </pre>
 */
public final class GroupKey {
    private enum Kind {
        NUMBER,
        STRING,
        ROW
    }

    private final List<Expression> keys;
    private final Kind kind;
    private final @Nullable Projection projection;
    private final int column;
    private final boolean plainNumber;
    private final Layout[] layouts;
    private final Slice slot = Slice.of(new byte[Long.BYTES]);
    private final Slice none = new Slice();
    private final Slice key = new Slice();
    private final Slice field = new Slice();
    private final SliceBuilder zeros = new SliceBuilder(Integer.MAX_VALUE);
    private final BinaryRow keyRow;

    /** Finds the key group of the groups of these keys. */
    public static KeyGrouper grouper(List<Expression> keys, OperatorContext context) {
        return KeyGrouper.ofBytes(new GroupKey(keys, context)::of);
    }

    GroupKey(List<Expression> keys, OperatorContext context) {
        this.keys = keys;
        kind = kindOf(keys);
        ColumnRef plain = kind != Kind.ROW && keys.get(0) instanceof ColumnRef reference ? reference : null;
        projection = plain == null ? context.compiler().key(keys).create(context.rows()) : null;
        column = plain == null ? 0 : plain.index();
        plainNumber = plain != null && kind == Kind.NUMBER;
        layouts = keys.stream().map(each -> Layout.of(each.type())).toArray(Layout[]::new);
        keyRow = new BinaryRow(keys.size());
    }

    private static Kind kindOf(List<Expression> keys) {
        if (keys.size() != 1) {
            return Kind.ROW;
        }
        DataType type = keys.get(0).type();
        if (type == DataType.STRING || type == DataType.BINARY) {
            return Kind.STRING;
        }
        return RowKey.isWholeNumber(type) ? Kind.NUMBER : Kind.ROW;
    }

    boolean isColumn() {
        return projection == null;
    }

    /** Reads the keys of rows that lie at even steps, and tells whether each is a {@linkplain #isNumber number}. */
    boolean numbers(BinaryRow first, int stride, int count, long[] numbers) {
        if (!plainNumber) {
            return false;
        }
        int nullWord = column / Long.SIZE * Long.BYTES;
        int slot = BinaryRow.nullBytes(first.size()) + column * Long.BYTES;
        long nulls = 0;
        for (int row = 0; row < count; row++) {
            nulls |= first.word(row * stride + nullWord);
            numbers[row] = first.word(row * stride + slot);
        }
        return (nulls & (1L << column)) == 0;
    }

    /** Whether a row's key is just the slot that {@link #number} reads. */
    public boolean isNumber(BinaryRow row) {
        return plainNumber && !row.isNull(column);
    }

    public long number(BinaryRow row) {
        return row.getLong(column);
    }

    /** The key of a row, valid for as long as the row is and until the next call. */
    public Slice of(BinaryRow row) {
        BinaryRow source = projection == null ? row : projection.apply(row);
        if (kind == Kind.ROW) {
            return source.bytes(key);
        }
        if (source.isNull(column)) {
            return none;
        }
        if (kind == Kind.NUMBER) {
            slot.buffer().putLong(0, source.getLong(column));
            return slot;
        }
        Slice text = source.getSlice(column, key);
        return allZero(text) ? zeros.clear().append(text).appendByte(0).slice() : text;
    }

    /** How to fetch groups ahead, or null if their keys are not the bytes that {@link RowKey} makes. */
    public @Nullable KeyedLookup lookup(Supplier<@Nullable StateCursor> groups, GroupRecords records) {
        return kind == Kind.STRING || keys.isEmpty() ? null : new KeyedLookup(keys, groups, records.valueBytes());
    }

    /** Sets a field of a row to one of the keys. */
    void write(Slice bytes, int index, FieldWriter out, int outIndex) {
        if (kind == Kind.ROW) {
            out.copy(outIndex, keyRow.wrap(bytes), index, layouts[index]);
        } else if (bytes.length() == 0) {
            out.setNull(outIndex);
        } else if (kind == Kind.NUMBER) {
            out.setLong(outIndex, bytes.longAt(0));
        } else {
            out.setSlice(outIndex, allZero(bytes) ? field.wrap(bytes, 0, bytes.length() - 1) : bytes);
        }
    }

    /** The time in one of the keys, which is a timestamp or a window, or {@link TimeColumn#NO_TIME}. */
    long time(Slice bytes, TimeColumn timeKey) {
        if (kind == Kind.ROW) {
            return timeKey.of(keyRow.wrap(bytes));
        }
        return bytes.length() == 0 ? TimeColumn.NO_TIME : bytes.longAt(0);
    }

    private static boolean allZero(Slice bytes) {
        for (int i = 0; i < bytes.length(); i++) {
            if (bytes.byteAt(i) != 0) {
                return false;
            }
        }
        return true;
    }
}
