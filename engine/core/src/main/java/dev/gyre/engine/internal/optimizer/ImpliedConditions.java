package dev.gyre.engine.internal.optimizer;

import static java.util.Objects.requireNonNull;

import dev.gyre.operators.internal.expression.Cast;
import dev.gyre.operators.internal.expression.ColumnRef;
import dev.gyre.operators.internal.expression.Comparison;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Expressions;
import dev.gyre.operators.internal.expression.IsNull;
import dev.gyre.operators.internal.expression.Not;
import dev.gyre.operators.internal.expression.Types;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.IntPredicate;

/**
 * What a row must meet to have any partner in a join, though nobody wrote it. Spark filters by these beneath the
 * watermark, so a row that fails them does not move it, and windows close when they do in Spark only if Gyre does too.
 */
record ImpliedConditions(List<Expression> joinConditions) {
    /**
     * The conditions for one side, over the columns of both.
     *
     * @param known what holds for the other side's rows
     */
    List<Expression> of(IntPredicate isOwn, List<Expression> known) {
        Set<Expression> implied = new LinkedHashSet<>();
        Map<Integer, Expression> equalColumns = new HashMap<>();
        for (Expression condition : joinConditions) {
            if (condition instanceof Comparison comparison && comparison.kind() != Comparison.Kind.NULL_SAFE_EQUAL) {
                for (Comparison sides : List.of(comparison, comparison.flip())) {
                    Expression operand = sides.left() instanceof Cast cast ? cast.input() : sides.left();
                    if (operand instanceof ColumnRef own && isOwn.test(own.index())) {
                        if (own.nullable() && !Types.isTimestamp(own.type()) && !Types.isNested(own.type())) {
                            implied.add(new Not(new IsNull(own)));
                        }
                        if (isSameValue(sides)
                                && sides.right() instanceof ColumnRef other
                                && !isOwn.test(other.index())) {
                            equalColumns.put(other.index(), own);
                        }
                    }
                }
            }
        }
        for (Expression condition : known) {
            BitSet columns = Expressions.columns(condition);
            if (!columns.isEmpty() && columns.stream().allMatch(equalColumns::containsKey)) {
                implied.add(
                        Expressions.mapColumns(condition, column -> requireNonNull(equalColumns.get(column.index()))));
            }
        }
        return List.copyOf(implied);
    }

    /** The two zeros are equal, and yet a condition can tell them apart. */
    private static boolean isSameValue(Comparison sides) {
        return sides.kind() == Comparison.Kind.EQUAL
                && sides.left() instanceof ColumnRef
                && !Types.contains(sides.left().type(), Types::isFloatingPoint);
    }
}
