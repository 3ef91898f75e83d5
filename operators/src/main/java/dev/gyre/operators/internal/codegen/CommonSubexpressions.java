package dev.gyre.operators.internal.codegen;

import dev.gyre.operators.internal.expression.Cast;
import dev.gyre.operators.internal.expression.Comparison;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Expressions;
import dev.gyre.operators.internal.expression.IsNull;
import dev.gyre.operators.internal.expression.Labeled;
import dev.gyre.operators.internal.expression.Lambda;
import dev.gyre.operators.internal.expression.Not;
import dev.gyre.operators.internal.expression.Types;
import dev.gyre.operators.internal.row.Layout;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Finds the subexpressions that are worth computing at most once for a row. */
final class CommonSubexpressions {
    private final Set<Expression> seen = new HashSet<>();
    private final Set<Expression> common = new HashSet<>();

    private CommonSubexpressions() {}

    static Set<Expression> in(List<Expression> expressions) {
        CommonSubexpressions search = new CommonSubexpressions();
        expressions.forEach(expression -> search.visit(expression, false));
        return search.common;
    }

    /** What lies in a lambda but does not use its parameters would be repeated for each element. */
    private void visit(Expression expression, boolean repeated) {
        boolean candidate =
                !isCheap(expression) && Expressions.isClosed(expression) && Expressions.isDeterministic(expression);
        boolean first = !candidate || seen.add(expression);
        if (candidate && (repeated || !first)) {
            common.add(expression);
        }
        if (first) {
            for (Expression child : expression.children()) {
                visit(child, expression instanceof Lambda || (repeated && !candidate));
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
