package dev.gyre.operators.internal.codegen;

import dev.gyre.operators.internal.expression.Call;
import dev.gyre.operators.internal.expression.Cast;
import dev.gyre.operators.internal.expression.ColumnRef;
import dev.gyre.operators.internal.expression.Comparison;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Field;
import dev.gyre.operators.internal.expression.IsNull;
import dev.gyre.operators.internal.expression.Labeled;
import dev.gyre.operators.internal.expression.Lambda;
import dev.gyre.operators.internal.expression.Let;
import dev.gyre.operators.internal.expression.Not;
import dev.gyre.operators.internal.expression.Types;
import dev.gyre.operators.internal.expression.Variable;
import dev.gyre.operators.internal.row.Layout;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Finds the subexpressions that are worth computing only once, in time that grows with their number and not their depth. */
final class Subexpressions {
    private final IdentityHashMap<Expression, Node> byIdentity = new IdentityHashMap<>();
    private final Map<Integer, List<Node>> byHash = new HashMap<>();

    /** What is known of all the expressions that equal one another. */
    static final class Node {
        private final Expression expression;
        private final int hash;
        private final Set<String> freeVariables = new HashSet<>();
        private boolean deterministic;
        private boolean foldable;
        private boolean seen;
        private boolean common;

        private Node(Expression expression, int hash) {
            this.expression = expression;
            this.hash = hash;
        }

        /** Whether one value serves all rows. */
        boolean constant() {
            return foldable && freeVariables.isEmpty();
        }

        /** Whether one value serves several uses for a row. */
        boolean common() {
            return common;
        }
    }

    Subexpressions(List<Expression> expressions) {
        expressions.forEach(expression -> count(expression, false));
    }

    Node of(Expression expression) {
        Node known = byIdentity.get(expression);
        if (known == null) {
            List<Node> children = new ArrayList<>();
            int hash = ownHash(expression);
            for (Expression child : expression.children()) {
                Node node = of(child);
                children.add(node);
                hash = 31 * hash + node.hash;
            }
            known = intern(expression, hash, children);
            byIdentity.put(expression, known);
        }
        return known;
    }

    private static int ownHash(Expression expression) {
        if (expression instanceof Call call) {
            return call.name().hashCode();
        }
        return expression instanceof Field field
                ? field.index()
                : expression.children().isEmpty()
                        ? expression.hashCode()
                        : expression.getClass().getName().hashCode();
    }

    private Node intern(Expression expression, int hash, List<Node> children) {
        List<Node> alike = byHash.computeIfAbsent(hash, unused -> new ArrayList<>());
        for (Node candidate : alike) {
            if (candidate.expression.equals(expression)) {
                return candidate;
            }
        }
        Node node = new Node(expression, hash);
        node.deterministic =
                !(expression instanceof Call call) || call.implementation().deterministic();
        node.foldable =
                expression instanceof Call call ? call.implementation().foldable() : !(expression instanceof ColumnRef);
        for (Node child : children) {
            node.deterministic &= child.deterministic;
            node.foldable &= child.foldable;
            node.freeVariables.addAll(child.freeVariables);
        }
        if (expression instanceof Variable variable) {
            node.freeVariables.add(variable.name());
        } else if (expression instanceof Lambda lambda) {
            lambda.parameters().forEach(parameter -> node.freeVariables.remove(parameter.name()));
        } else if (expression instanceof Let let) {
            node.freeVariables.remove(let.variable().name());
            node.freeVariables.addAll(children.get(0).freeVariables);
        }
        alike.add(node);
        return node;
    }

    /** What lies in a lambda but does not use its parameters would be repeated for each element. */
    private void count(Expression expression, boolean repeated) {
        Node node = of(expression);
        boolean candidate = node.deterministic && node.freeVariables.isEmpty() && !isCheap(expression);
        node.common |= candidate && (repeated || node.seen);
        if (!candidate || !node.seen) {
            node.seen = true;
            for (Expression child : expression.children()) {
                count(child, expression instanceof Lambda || (repeated && !candidate));
            }
        }
    }

    /** Whether computing it again costs no more than remembering it. */
    private static boolean isCheap(Expression expression) {
        if (expression instanceof Comparison comparison) {
            return Layout.of(comparison.left().type()) != Layout.SLICE;
        }
        if (expression instanceof Cast cast) {
            return Types.isIntegral(cast.input().type()) && cast.isTotal() && Layout.of(cast.type()) != Layout.SLICE;
        }
        return expression instanceof Labeled
                || expression instanceof Lambda
                || expression instanceof Not
                || expression instanceof IsNull
                || expression.children().isEmpty();
    }
}
