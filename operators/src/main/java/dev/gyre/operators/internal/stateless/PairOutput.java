package dev.gyre.operators.internal.stateless;

import dev.gyre.api.StructType;
import dev.gyre.operators.internal.DataException;
import dev.gyre.operators.internal.Operator;
import dev.gyre.operators.internal.codegen.PairProjection;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Expressions;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.RowWriter;
import dev.gyre.operators.internal.stateful.OperatorContext;
import dev.gyre.operators.internal.stateful.RowGuard;
import java.util.List;

/**
 * Where an operator that pairs rows sends them. It computes the projection that follows straight from the two rows, so
 * the pair itself is never written.
 */
public final class PairOutput {
    private final PairProjection projection;
    private final Operator next;
    private final RowGuard leftGuard;
    private final RowGuard rightGuard;
    private final BinaryRow noLeft;
    private final BinaryRow noRight;

    /** The rows that are paired, and what to compute from them: the left row's columns come first. */
    public record Shape(StructType left, StructType right, List<Expression> columns) {
        /** The same columns, from the rows in the other order. */
        public Shape swap() {
            return new Shape(right, left, columns.stream().map(this::swap).toList());
        }

        /** An expression over the pair, as one over the pair in the other order. */
        public Expression swap(Expression value) {
            return Expressions.remap(value, index -> index < left.size() ? index + right.size() : index - left.size());
        }
    }

    public PairOutput(Shape shape, OperatorContext context, Operator next) {
        this.projection = context.compiler()
                .pairProjection(shape.columns(), shape.left().size())
                .create(context.rows());
        this.next = next;
        this.leftGuard = context.guard(shape.left());
        this.rightGuard = context.guard(shape.right());
        this.noLeft = nulls(shape.left());
        this.noRight = nulls(shape.right());
    }

    /** If the projection fails, it is the left row that is rejected, unless there is none. */
    public void emit(BinaryRow left, BinaryRow right) {
        BinaryRow result;
        try {
            result = projection.apply(left, right);
        } catch (DataException error) {
            reject(left, right, error);
            return;
        }
        next.onRow(result);
    }

    private void reject(BinaryRow left, BinaryRow right, DataException error) {
        if (left == noLeft) {
            rightGuard.reject(right, error);
        } else {
            leftGuard.reject(left, error);
        }
    }

    /** The right row of a left one that has no partner. */
    public BinaryRow noRight() {
        return noRight;
    }

    public void emitLeftAlone(BinaryRow left) {
        emit(left, noRight);
    }

    public void emitRightAlone(BinaryRow right) {
        emit(noLeft, right);
    }

    private static BinaryRow nulls(StructType schema) {
        RowWriter writer = new RowWriter(schema.size(), Integer.MAX_VALUE).reset();
        for (int i = 0; i < schema.size(); i++) {
            writer.setNull(i);
        }
        return writer.row();
    }
}
