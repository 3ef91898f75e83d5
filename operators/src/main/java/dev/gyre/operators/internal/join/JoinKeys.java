package dev.gyre.operators.internal.join;

import dev.gyre.operators.internal.stateful.RowKey;
import java.util.List;

/** The values that must be equal in a left and a right row, each over its own row. */
public record JoinKeys(List<RowKey.Part> left, List<RowKey.Part> right) {
    public JoinKeys {
        left = List.copyOf(left);
        right = List.copyOf(right);
    }

    public boolean isEmpty() {
        return left.isEmpty();
    }
}
