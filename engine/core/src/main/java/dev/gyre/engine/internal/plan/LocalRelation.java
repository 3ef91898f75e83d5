package dev.gyre.engine.internal.plan;

import dev.gyre.api.StructType;
import dev.gyre.operators.internal.row.BinaryRow;
import java.util.List;

/** Rows that are part of the query: {@code VALUES}, or the one empty row of a {@code SELECT} without {@code FROM}. */
public record LocalRelation(StructType schema, List<BinaryRow> rows) implements Relation {
    public LocalRelation {
        rows = List.copyOf(rows);
    }

    @Override
    public boolean streaming() {
        return false;
    }

    @Override
    public String identity() {
        return "values";
    }
}
