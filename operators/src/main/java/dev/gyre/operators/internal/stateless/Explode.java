package dev.gyre.operators.internal.stateless;

import dev.gyre.api.MapType;
import dev.gyre.api.StructType;
import dev.gyre.operators.internal.DataException;
import dev.gyre.operators.internal.Operator;
import dev.gyre.operators.internal.codegen.Evaluator;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.Layout;
import dev.gyre.operators.internal.row.RowWriter;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.Value;
import dev.gyre.operators.internal.stateful.OperatorContext;
import dev.gyre.operators.internal.stateful.RowGuard;

/** Pairs each row with each element of an array or map that it holds. */
public final class Explode implements Operator {
    private final Evaluator collection;
    private final boolean isMap;
    private final boolean withPosition;
    private final boolean inline;
    private final boolean outer;
    private final Layout[] layouts;
    private final RowWriter generated;
    private final RowGuard guard;
    private final PairOutput output;
    private final Slice bytes = new Slice();
    private final BinaryRow map = new BinaryRow(2);
    private final BinaryRow elements = new BinaryRow(0);
    private final BinaryRow values = new BinaryRow(0);
    private final BinaryRow struct;

    /**
     * What to generate.
     *
     * @param inline whether an element's fields become columns
     * @param outer whether a row without elements is kept, with nulls
     */
    public record Spec(
            Expression collection, boolean withPosition, boolean inline, boolean outer, PairOutput.Shape shape) {}

    public Explode(Spec spec, OperatorContext context, Operator next) {
        StructType columns = spec.shape().right();
        this.collection = context.compiler().evaluator(spec.collection()).create(context.rows());
        this.isMap = spec.collection().type() instanceof MapType;
        this.withPosition = spec.withPosition();
        this.inline = spec.inline();
        this.outer = spec.outer();
        this.layouts = columns.fields().stream()
                .map(field -> Layout.of(field.dataType()))
                .toArray(Layout[]::new);
        // An element is part of a row that has passed the limit on rows already.
        this.generated = new RowWriter(columns.size(), Integer.MAX_VALUE);
        this.guard = context.guard(spec.shape().left());
        this.output = new PairOutput(spec.shape(), context, next);
        this.struct = new BinaryRow(columns.size());
    }

    @Override
    public void onRow(BinaryRow row) {
        int size;
        try {
            size = open(collection.evaluate(row));
        } catch (DataException error) {
            guard.reject(row, error);
            return;
        }
        if (size == 0 && outer) {
            output.emitLeftAlone(row);
        }
        for (int position = 0; position < size; position++) {
            output.emit(row, generate(position));
        }
    }

    private int open(Value value) {
        if (value.isNull()) {
            return 0;
        }
        if (!isMap) {
            return elements.wrapArray(value.getSlice()).size();
        }
        map.wrap(value.getSlice());
        values.wrapArray(map.getSlice(1, bytes));
        return elements.wrapArray(map.getSlice(0, bytes)).size();
    }

    private BinaryRow generate(int position) {
        if (inline && !elements.isNull(position)) {
            return struct.wrap(elements.getSlice(position, bytes));
        }
        generated.reset();
        int column = 0;
        if (withPosition) {
            generated.setInt(column++, position);
        }
        // Without inline this is one column, or a map's two. With it, the element is null, and so is each field.
        for (BinaryRow from = elements; column < layouts.length; column++, from = isMap ? values : elements) {
            generated.copy(column, from, position, layouts[column]);
        }
        return generated.row();
    }
}
