package dev.gyre.operators.internal.aggregate;

import dev.gyre.api.DataType;
import dev.gyre.operators.internal.Settings;
import dev.gyre.operators.internal.expression.Expression;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToIntFunction;

/** Tells a new accumulator where its arguments lie, and notes which rows it is not to be given. */
final class Binding {
    private final AggregateCall call;
    private final ToIntFunction<Expression> columnOf;
    private final Settings settings;
    private final List<Integer> notNull = new ArrayList<>();
    private final List<Integer> mustHold = new ArrayList<>();

    Binding(AggregateCall call, ToIntFunction<Expression> columnOf, Settings settings) {
        this.call = call;
        this.columnOf = columnOf;
        this.settings = settings;
        if (call.filter() != null) {
            onlyIf(call.filter());
        }
    }

    AggregateCall call() {
        return call;
    }

    int maxBytes() {
        return settings.maxRowBytes();
    }

    Expression argument(int index) {
        return call.arguments().get(index);
    }

    DataType type(int index) {
        return argument(index).type();
    }

    /** The column of an argument. Rows in which it is null are skipped. */
    int column(int index) {
        skipNulls(argument(index));
        return columnWithNulls(argument(index));
    }

    int columnWithNulls(Expression value) {
        return columnOf.applyAsInt(value);
    }

    void skipNulls(Expression value) {
        if (value.nullable()) {
            notNull.add(columnWithNulls(value));
        }
    }

    void onlyIf(Expression condition) {
        mustHold.add(columnWithNulls(condition));
    }

    /** The Java condition for {@code row} to count. A null's slot is zero, and so reads as false. */
    String guard() {
        StringBuilder guard = new StringBuilder("true");
        mustHold.forEach(column -> guard.append(" && row.getBoolean(" + column + ")"));
        notNull.forEach(column -> guard.append(" && !row.isNull(" + column + ")"));
        return guard.toString();
    }
}
