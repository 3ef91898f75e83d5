package dev.gyre.engine.internal.plan;

import dev.gyre.api.StructType;
import dev.gyre.operators.internal.expression.Expression;
import java.util.List;
import java.util.stream.Stream;

/** Pairs of rows. The condition sees the left columns and then the right; a cross join's is the literal true. */
public record Join(Plan left, Plan right, Kind kind, Expression condition) implements Plan {
    /** Which rows are kept. A semi or anti join has only the left columns. */
    public enum Kind {
        INNER,
        LEFT,
        RIGHT,
        FULL,
        SEMI,
        ANTI
    }

    @Override
    public StructType schema() {
        if (kind == Kind.SEMI || kind == Kind.ANTI) {
            return left.schema();
        }
        StructType first =
                kind == Kind.RIGHT || kind == Kind.FULL ? left.schema().asNullable() : left.schema();
        StructType second =
                kind == Kind.LEFT || kind == Kind.FULL ? right.schema().asNullable() : right.schema();
        return new StructType(
                Stream.concat(first.fields().stream(), second.fields().stream()).toList());
    }

    @Override
    public List<Plan> inputs() {
        return List.of(left, right);
    }

    @Override
    public Plan withInputs(List<Plan> inputs) {
        return new Join(inputs.get(0), inputs.get(1), kind, condition);
    }
}
