package dev.gyre.operators.internal.window;

import dev.gyre.api.StructType;
import dev.gyre.operators.internal.DataException;
import dev.gyre.operators.internal.Operator;
import dev.gyre.operators.internal.aggregate.group.WidenedRows;
import dev.gyre.operators.internal.aggregate.group.WindowValue;
import dev.gyre.operators.internal.codegen.Projection;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.RowWriter;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.stateful.OperatorContext;
import dev.gyre.operators.internal.stateful.RowGuard;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Adds a window as a last column, where no aggregate does so itself: each of the time windows that hold the row, or the
 * session that the row alone would be. A row without a time, or without a gap above zero, has none and is dropped.
 */
public final class WindowColumn implements Operator {
    private final Projection bounds;
    private final @Nullable Windows windows;
    private final @Nullable Pane pane;
    private final WidenedRows widened;
    private final int column;
    private final WindowValue window = new WindowValue();
    private final RowGuard guard;
    private final Operator next;

    public static Operator ofTime(
            StructType input, Expression time, Windows windows, OperatorContext context, Operator next) {
        return context.own(Operator.class, WindowColumn.class, input, List.of(time), windows, context, next);
    }

    public static Operator ofSession(
            StructType input, Expression time, Expression gapMicros, OperatorContext context, Operator next) {
        return context.own(Operator.class, WindowColumn.class, input, List.of(time, gapMicros), null, context, next);
    }

    public WindowColumn(
            StructType input,
            List<Expression> bounds,
            @Nullable Windows windows,
            OperatorContext context,
            Operator next) {
        this.bounds = context.compiler().projection(bounds).create(context.rows());
        this.windows = windows;
        this.pane = windows == null ? null : new Pane(windows);
        this.next = next;
        widened = new WidenedRows(input, 1, context.settings());
        column = input.size();
        guard = context.guard(input);
    }

    @Override
    public void onRow(BinaryRow row) {
        long lastEnd;
        long length;
        long count = 1;
        long slide = 0;
        RowWriter out;
        try {
            BinaryRow values = bounds.apply(row);
            if (values.isNull(0)) {
                return;
            }
            if (windows != null && pane != null) {
                lastEnd = pane.moveTo(values.getLong(0)).lastWindow();
                length = windows.lengthMicros();
                slide = windows.slideMicros();
                count = slide == length ? 1 : (lastEnd - pane.firstWindow()) / slide + 1;
            } else {
                length = values.getLong(1);
                if (length <= 0) {
                    return;
                }
                lastEnd = Pane.requireRoom(values.getLong(0), length) + length;
            }
            out = widened.start(row);
            out.setSlice(column, window.slice());
        } catch (DataException error) {
            guard.reject(row, error);
            return;
        }
        // The rows differ only in the window's bytes, which are the last. Spark gives the latest window first.
        BinaryRow result = out.row();
        int windowOffset = result.offset() + result.length() - window.slice().length();
        for (long i = 0; i < count; i++) {
            Slice bytes = window.set(lastEnd - i * slide - length, lastEnd - i * slide);
            result.buffer().putBytes(windowOffset, bytes.buffer(), 0, bytes.length());
            next.onRow(result);
        }
    }
}
