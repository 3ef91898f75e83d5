package dev.gyre.operators.internal.stateless;

import dev.gyre.operators.internal.Operator;
import dev.gyre.operators.internal.codegen.Template;
import dev.gyre.operators.internal.row.BinaryRow;

/** Hands each row to two operators, in a fixed order, as a {@link Template}. */
final class FanOut implements Operator {
    private final Operator first;
    private final Operator second;

    FanOut(Operator first, Operator second) {
        this.first = first;
        this.second = second;
    }

    @Override
    public void onRow(BinaryRow row) {
        first.onRow(row);
        second.onRow(row);
    }
}
