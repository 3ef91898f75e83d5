package dev.gyre.operators.internal.stateful;

import dev.gyre.checkpoint.internal.state.KeyGroups;
import dev.gyre.operators.internal.DataException;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.Slice;
import java.util.List;
import java.util.function.Function;

/** Finds the key group of all the state that an operator uses for a row. */
@FunctionalInterface
public interface KeyGrouper {
    /** May throw {@link DataException}. */
    int groupOf(BinaryRow row);

    /** For state that is kept under a {@link RowKey} of these parts. */
    static KeyGrouper of(List<RowKey.Part> parts, OperatorContext context) {
        RowKey key = RowKey.of(parts, context);
        return row -> {
            key.read(row);
            return key.group();
        };
    }

    /** The same for keys in which a null equals a null. */
    static KeyGrouper ofValues(List<Expression> values, OperatorContext context) {
        return of(values.stream().map(value -> new RowKey.Part(value, true)).toList(), context);
    }

    /** For state that is kept under the bytes that a function gives. */
    static KeyGrouper ofBytes(Function<BinaryRow, Slice> keys) {
        KeyGroups groups = new KeyGroups();
        return row -> {
            Slice key = keys.apply(row);
            return groups.groupOf(key.buffer(), key.offset(), key.length());
        };
    }
}
