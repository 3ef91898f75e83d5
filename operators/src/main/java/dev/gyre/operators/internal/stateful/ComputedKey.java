package dev.gyre.operators.internal.stateful;

import dev.gyre.operators.internal.codegen.Projection;
import dev.gyre.operators.internal.codegen.Template;
import dev.gyre.operators.internal.row.BinaryRow;
import java.util.List;

/** A key that generated code computes, as a {@link Template}. */
final class ComputedKey extends RowKey {
    private final Projection projection;

    ComputedKey(List<Part> parts, Projection projection) {
        super(parts);
        this.projection = projection;
    }

    @Override
    public boolean read(BinaryRow row) {
        return take(projection.apply(row));
    }
}
