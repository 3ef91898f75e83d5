package dev.gyre.operators.internal.expression;

import dev.gyre.operators.internal.Names;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Walks, rewrites and asks about expression trees. */
public final class Expressions {
    private Expressions() {}

    /** Visits every node, parents first. */
    public static void walk(Expression expression, Consumer<Expression> visitor) {
        visitor.accept(expression);
        for (Expression child : expression.children()) {
            walk(child, visitor);
        }
    }

    public static boolean contains(Expression expression, Predicate<Expression> test) {
        if (test.test(expression)) {
            return true;
        }
        for (Expression child : expression.children()) {
            if (contains(child, test)) {
                return true;
            }
        }
        return false;
    }

    /** The number of nodes. */
    public static int size(Expression expression) {
        int nodes = 1;
        for (Expression child : expression.children()) {
            nodes += size(child);
        }
        return nodes;
    }

    /** The expression over rewritten children, or the very same one if none changed. */
    public static Expression mapChildren(Expression expression, UnaryOperator<Expression> rewrite) {
        List<Expression> rewritten = new ArrayList<>();
        boolean changed = false;
        for (Expression child : expression.children()) {
            Expression next = rewrite.apply(child);
            changed |= next != child;
            rewritten.add(next);
        }
        return changed ? expression.withChildren(rewritten) : expression;
    }

    /** Rewrites every node, children first. What the rewrite gives is not visited again. */
    public static Expression transformUp(Expression expression, UnaryOperator<Expression> rewrite) {
        return rewrite.apply(mapChildren(expression, child -> transformUp(child, rewrite)));
    }

    /** Replaces the outermost nodes for which {@code replacement} gives something. */
    public static Expression replace(Expression expression, Function<Expression, @Nullable Expression> replacement) {
        Expression replaced = replacement.apply(expression);
        return replaced != null ? replaced : mapChildren(expression, child -> replace(child, replacement));
    }

    public static Expression mapColumns(Expression expression, Function<ColumnRef, Expression> replacement) {
        return replace(expression, node -> node instanceof ColumnRef column ? replacement.apply(column) : null);
    }

    /** The same expression over a row whose columns have moved. */
    public static Expression remap(Expression expression, IntUnaryOperator newIndex) {
        return mapColumns(
                expression,
                column -> new ColumnRef(
                        newIndex.applyAsInt(column.index()), column.name(), column.type(), column.nullable()));
    }

    /** The positions of the columns that are read. */
    public static BitSet columns(Expression expression) {
        BitSet columns = new BitSet();
        walk(expression, node -> {
            if (node instanceof ColumnRef column) {
                columns.set(column.index());
            }
        });
        return columns;
    }

    /** The terms that must all be true; none for the literal true. */
    public static List<Expression> conjuncts(Expression condition) {
        if (condition instanceof Logical logical && logical.kind() == Logical.Kind.AND) {
            return logical.terms();
        }
        return condition.equals(Literal.TRUE) ? List.of() : List.of(condition);
    }

    /** The inverse of {@link #conjuncts}. */
    public static Expression and(List<Expression> terms) {
        return switch (terms.size()) {
            case 0 -> Literal.TRUE;
            case 1 -> terms.get(0);
            default -> new Logical(Logical.Kind.AND, terms);
        };
    }

    /** Whether the result depends on the row alone: not on the clock, on chance, or on a user function that may vary. */
    public static boolean isDeterministic(Expression expression) {
        return !contains(
                expression,
                node -> node instanceof Call call && !call.implementation().deterministic());
    }

    /** Whether some row may make it throw, so that it must not be moved ahead of a condition that guards it. */
    public static boolean canFail(Expression expression) {
        return contains(
                expression,
                node -> (node instanceof Call call && call.implementation().canFail())
                        || (node instanceof Cast cast && cast.mode() != Cast.Mode.TRY && !cast.isTotal()));
    }

    /** Whether it has one value for all rows, and can be evaluated on its own. */
    public static boolean isConstant(Expression expression) {
        return !(expression instanceof Lambda)
                && !contains(
                        expression,
                        node -> node instanceof ColumnRef
                                || (node instanceof Call call
                                        && !call.implementation().foldable()))
                && isClosed(expression, Set.of());
    }

    /** Whether each variable that it uses is among these or is bound inside it. */
    private static boolean isClosed(Expression expression, Set<String> bound) {
        if (expression instanceof Variable variable) {
            return bound.contains(variable.name());
        }
        if (expression instanceof Lambda lambda) {
            return isClosed(lambda.body(), with(bound, lambda.parameters()));
        }
        if (expression instanceof Let let) {
            return isClosed(let.value(), bound) && isClosed(let.body(), with(bound, List.of(let.variable())));
        }
        for (Expression child : expression.children()) {
            if (!isClosed(child, bound)) {
                return false;
            }
        }
        return true;
    }

    private static Set<String> with(Set<String> bound, List<Variable> variables) {
        Set<String> names = new HashSet<>(bound);
        variables.forEach(variable -> names.add(variable.name()));
        return names;
    }

    /** The expression without the labels around it. */
    public static Expression unlabeled(Expression expression) {
        return expression instanceof Labeled labeled ? unlabeled(labeled.input()) : expression;
    }

    /**
     * A text that two expressions share only if they compute the same. It knows columns by what {@code columnText} says
     * of them, never by position, and ignores labels and the names of lambda parameters. State is named by it, so it
     * must not change between releases.
     */
    public static String canonical(Expression expression, Function<ColumnRef, String> columnText) {
        return new CanonicalText(columnText).of(expression);
    }

    /** {@link #canonical(Expression, Function)} with columns known by their names, in any case. */
    public static String canonical(Expression expression) {
        return canonical(expression, column -> Names.quote(column.name().toLowerCase(Locale.ROOT)));
    }

    public static boolean anyNullable(List<Expression> expressions) {
        for (Expression expression : expressions) {
            if (expression.nullable()) {
                return true;
            }
        }
        return false;
    }

    static boolean anyBecameNullable(List<Expression> before, List<Expression> after) {
        return IntStream.range(0, before.size())
                .anyMatch(i -> after.get(i).nullable() && !before.get(i).nullable());
    }

    static String join(List<? extends Expression> expressions, String separator) {
        List<String> texts = new ArrayList<>();
        for (Expression expression : expressions) {
            texts.add(expression.sql());
        }
        return String.join(separator, texts);
    }
}
