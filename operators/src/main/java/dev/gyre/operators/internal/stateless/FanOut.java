package dev.gyre.operators.internal.stateless;

import dev.gyre.operators.internal.Operator;
import dev.gyre.operators.internal.row.BinaryRow;
import java.util.List;

/** Hands each row to two operators, in a fixed order. */
public record FanOut(Operator first, Operator second) implements Operator {
    /** One operator that feeds all of these. */
    public static Operator of(List<Operator> operators) {
        int half = operators.size() / 2;
        return half == 0
                ? operators.get(0)
                : new FanOut(of(operators.subList(0, half)), of(operators.subList(half, operators.size())));
    }

    @Override
    public void onRow(BinaryRow row) {
        first.onRow(row);
        second.onRow(row);
    }
}
