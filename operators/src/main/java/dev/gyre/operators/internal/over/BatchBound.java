package dev.gyre.operators.internal.over;

import dev.gyre.operators.internal.codegen.ExpressionCompiler;
import dev.gyre.operators.internal.codegen.Projection;
import dev.gyre.operators.internal.codegen.RowComparator;
import dev.gyre.operators.internal.expression.ColumnRef;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Literal;
import dev.gyre.operators.internal.expression.SortKey;
import dev.gyre.operators.internal.expression.Types;
import dev.gyre.operators.internal.function.Coercion;
import dev.gyre.operators.internal.function.FunctionRegistry;
import dev.gyre.operators.internal.over.Frame.Bound;
import dev.gyre.operators.internal.over.Frame.Side;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.stateful.OperatorContext;
import java.util.List;
import java.util.function.LongFunction;

/** Finds one end of a frame for each row of a sorted partition in turn. */
@FunctionalInterface
interface BatchBound {
    /** The place of the frame's first row or, for its end, the place after its last. */
    long place(BinaryRow row, Peers peers);

    static BatchBound of(Frame frame, boolean end, List<SortKey> orderBy, PartitionRows rows, OperatorContext context) {
        Bound bound = end ? frame.end() : frame.start();
        if (bound.unbounded()) {
            return (row, peers) -> end ? rows.size() : 0;
        }
        if (frame.kind() == Frame.Kind.ROWS) {
            long offset = bound.offset().longValue() + (end ? 1 : 0);
            return (row, peers) -> Math.max(0, Math.min(rows.size(), peers.place() + offset));
        }
        Literal distance = bound.distance();
        if (distance == null) {
            return (row, peers) -> end ? peers.to() : peers.from();
        }
        return new ByValue(orderBy.get(0), bound.side(), distance, end, rows, context);
    }

    /** A bound at some distance from the row's ordering value. It only moves on. A null's frame is the other nulls. */
    final class ByValue implements BatchBound {
        private final PartitionRows rows;
        private final LongFunction<BinaryRow> reader;
        private final Projection limit;
        private final Projection value;
        private final RowComparator order;

        /** An end also passes the rows that equal its limit. */
        private final int passesBelow;

        private long place;

        ByValue(SortKey key, Side side, Literal distance, boolean end, PartitionRows rows, OperatorContext context) {
            Expression ordering = key.expression();
            Expression moved = new FunctionRegistry(context.settings())
                    .resolve(
                            (side == Side.FOLLOWING) == key.ascending() ? "+" : "-",
                            ordering,
                            Types.isNumeric(ordering.type()) ? Coercion.cast(distance, ordering.type()) : distance);
            ExpressionCompiler compiler = context.compiler();
            this.rows = rows;
            reader = rows.newReader();
            limit = compiler.projection(List.of(moved)).create(context.rows());
            value = compiler.projection(List.of(Coercion.cast(ordering, moved.type())))
                    .create(context.rows());
            order = compiler.comparator(List.of(key.map(unused -> new ColumnRef(0, "value", moved.type(), true))))
                    .create(context.rows());
            passesBelow = end ? 1 : 0;
        }

        @Override
        public long place(BinaryRow row, Peers peers) {
            if (peers.place() == 0) {
                place = 0;
            }
            BinaryRow bound = limit.apply(row);
            while (place < rows.size() && order.compare(value.apply(reader.apply(place)), bound) < passesBelow) {
                place++;
            }
            return place;
        }
    }
}
