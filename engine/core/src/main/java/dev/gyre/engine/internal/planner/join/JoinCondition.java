package dev.gyre.engine.internal.planner.join;

import dev.gyre.operators.internal.expression.Comparison;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Expressions;
import dev.gyre.operators.internal.join.JoinKeys;
import dev.gyre.operators.internal.join.RangeCondition;
import dev.gyre.operators.internal.join.RangeEnd;
import dev.gyre.operators.internal.stateful.RowKey;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A join's condition, taken apart.
 *
 * @param keys the equalities between the sides
 * @param others the remaining terms, over the left columns and then the right
 */
record JoinCondition(int leftSize, JoinKeys keys, List<Expression> others) {
    /** Whose columns an expression reads. One that may vary between evaluations counts as reading both sides'. */
    enum Reads {
        NEITHER,
        LEFT,
        RIGHT,
        BOTH
    }

    static JoinCondition of(Expression condition, int leftSize) {
        List<RowKey.Part> left = new ArrayList<>();
        List<RowKey.Part> right = new ArrayList<>();
        List<Expression> others = new ArrayList<>();
        for (Expression term : terms(condition)) {
            Comparison across = across(term, leftSize);
            boolean nullSafe = across != null && across.kind() == Comparison.Kind.NULL_SAFE_EQUAL;
            if (across != null && (nullSafe || across.kind() == Comparison.Kind.EQUAL)) {
                left.add(new RowKey.Part(across.left(), nullSafe));
                right.add(new RowKey.Part(across.right(), nullSafe));
            } else {
                others.add(term);
            }
        }
        return new JoinCondition(leftSize, new JoinKeys(left, right), List.copyOf(others));
    }

    private static List<Expression> terms(Expression condition) {
        Expression bare = Expressions.unlabeled(condition);
        List<Expression> terms = Expressions.conjuncts(bare);
        return terms.size() == 1
                ? terms
                : terms.stream().flatMap(term -> terms(term).stream()).toList();
    }

    /** A term as a comparison of a left with a right value, each over its own row; null if it is none. */
    static @Nullable Comparison across(Expression term, int leftSize) {
        if (!(term instanceof Comparison written)) {
            return null;
        }
        Comparison comparison = reads(written.left(), leftSize) == Reads.RIGHT ? written.flip() : written;
        if (reads(comparison.left(), leftSize) != Reads.LEFT || reads(comparison.right(), leftSize) != Reads.RIGHT) {
            return null;
        }
        return new Comparison(
                comparison.kind(), comparison.left(), Expressions.remap(comparison.right(), index -> index - leftSize));
    }

    private static Reads reads(Expression value, int leftSize) {
        if (!Expressions.isDeterministic(value)) {
            return Reads.BOTH;
        }
        BitSet columns = Expressions.columns(value);
        if (columns.length() <= leftSize) {
            return columns.isEmpty() ? Reads.NEITHER : Reads.LEFT;
        }
        return columns.nextSetBit(0) >= leftSize ? Reads.RIGHT : Reads.BOTH;
    }

    /** What a left row must meet by itself. */
    Expression onLeft() {
        return those(Reads.LEFT, Reads.NEITHER);
    }

    /** What a right row must meet by itself, over its own columns. */
    Expression onRight() {
        return Expressions.remap(those(Reads.RIGHT, Reads.NEITHER), index -> index - leftSize);
    }

    /** What is left for a pair of rows that have equal keys and meet their own conditions. */
    Expression onPair() {
        return those(Reads.BOTH);
    }

    private Expression those(Reads... wanted) {
        return Expressions.and(others.stream()
                .filter(term -> List.of(wanted).contains(reads(term, leftSize)))
                .toList());
    }

    /** The first lower and upper bound that a right row sets on a left one. */
    RangeCondition range() {
        Comparison start = first(Comparison.Kind.GREATER, Comparison.Kind.GREATER_OR_EQUAL);
        Comparison end = first(Comparison.Kind.LESS, Comparison.Kind.LESS_OR_EQUAL);
        return new RangeCondition(
                start == null ? null : start.right(),
                start == null ? null : start.left(),
                end == null ? null : end.right(),
                end == null ? null : end.left());
    }

    /** The index evaluates its values for every row, so one that may fail must not follow a term that could guard it. */
    private @Nullable Comparison first(Comparison.Kind... kinds) {
        boolean guarded = false;
        for (Expression term : others) {
            Comparison across = across(term, leftSize);
            if (across != null
                    && List.of(kinds).contains(across.kind())
                    && RangeEnd.supports(across.left().type())
                    && !(guarded && Expressions.canFail(term))) {
                return across;
            }
            guarded |= across == null;
        }
        return null;
    }
}
