package dev.gyre.operators.internal.stateless;

import dev.gyre.operators.internal.Operator;
import dev.gyre.operators.internal.codegen.Projection;
import dev.gyre.operators.internal.codegen.Template;
import dev.gyre.operators.internal.row.BinaryRow;

/** Leaves one of an {@link Expansion}'s rows in its place among them, as a {@link Template}. */
final class KeptProjection implements Operator {
    private final Projection projection;
    private final BinaryRow result;

    KeptProjection(Projection projection, BinaryRow result) {
        this.projection = projection;
        this.result = result;
    }

    @Override
    public void onRow(BinaryRow row) {
        result.wrap(projection.apply(row));
    }
}
