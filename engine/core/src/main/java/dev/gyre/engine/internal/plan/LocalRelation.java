package dev.gyre.engine.internal.plan;

import dev.gyre.api.GyreException;
import dev.gyre.api.Row;
import dev.gyre.api.RowBuilder;
import dev.gyre.api.StructType;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.Records;
import dev.gyre.operators.internal.row.RowView;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Rows that are part of the query: {@code VALUES}, or the one empty row of a {@code SELECT} without {@code FROM}. */
public record LocalRelation(StructType schema, List<BinaryRow> rows) implements Relation {
    public LocalRelation {
        rows = List.copyOf(rows);
    }

    /** Of rows that are each a {@link Row}, a record or a list of values. */
    public static LocalRelation of(StructType schema, List<?> rows) {
        RowBuilder builder = new RowBuilder(schema, Integer.MAX_VALUE);
        List<BinaryRow> encoded = new ArrayList<>();
        for (Object row : rows) {
            List<?> values = values(row, schema);
            if (values.size() != schema.size()) {
                throw new GyreException(
                        "FIELD_STRUCT_LENGTH_MISMATCH",
                        "Row %d has %d values for the columns %s."
                                .formatted(encoded.size() + 1, values.size(), schema.fieldNames()));
            }
            for (int i = 0; i < values.size(); i++) {
                builder.set(i, values.get(i));
            }
            encoded.add(RowView.binary(builder.build()).copy());
        }
        return new LocalRelation(schema, encoded);
    }

    private static List<?> values(@Nullable Object row, StructType schema) {
        if (row instanceof Row given) {
            return given.toList();
        }
        if (row instanceof Record record) {
            return Records.values(record, schema);
        }
        if (row instanceof List<?> list) {
            return list;
        }
        throw new GyreException(
                "WRONG_VALUE_TYPE",
                "A row must be a Row, a record or a List, not %s."
                        .formatted(row == null ? "null" : row.getClass().getName()));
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
