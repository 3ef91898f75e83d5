package dev.gyre.engine.internal.optimizer;

import dev.gyre.engine.internal.plan.Filter;
import dev.gyre.engine.internal.plan.Join;
import dev.gyre.engine.internal.plan.Plan;
import dev.gyre.engine.internal.plan.PlanExpressions;
import dev.gyre.operators.internal.DataException;
import dev.gyre.operators.internal.Settings;
import dev.gyre.operators.internal.codegen.ExpressionCompiler;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Expressions;
import dev.gyre.operators.internal.expression.Literal;
import dev.gyre.operators.internal.expression.Logical;
import dev.gyre.operators.internal.expression.Not;
import java.util.ArrayList;
import java.util.List;

/**
 * Folds the constant parts of conditions, so that {@code WHERE 1 = 1} costs nothing and {@code ON true AND a = b} is a
 * plain equality. Other constants are left to the generated code, which computes each once.
 */
record Simplification(Settings settings) {
    Plan apply(Plan plan) {
        Plan step = Optimizer.mapInputs(plan, this::apply);
        return step instanceof Filter || step instanceof Join ? PlanExpressions.map(step, this::condition) : step;
    }

    private Expression condition(Expression labeled) {
        Expression condition = Expressions.unlabeled(labeled);
        if (condition instanceof Logical logical) {
            return connective(logical);
        }
        if (condition instanceof Not not && Expressions.unlabeled(not.input()) instanceof Not twice) {
            return condition(twice.input());
        }
        if (!Expressions.isConstant(condition)) {
            return labeled;
        }
        try {
            return new ExpressionCompiler(settings).evaluate(condition);
        } catch (DataException raisedByTheFirstRowThatNeedsIt) {
            return labeled;
        }
    }

    private Expression connective(Logical logical) {
        Literal neutral = logical.kind() == Logical.Kind.AND ? Literal.TRUE : Literal.FALSE;
        Literal decisive = logical.kind() == Logical.Kind.AND ? Literal.FALSE : Literal.TRUE;
        List<Expression> terms = new ArrayList<>();
        for (Expression written : logical.terms()) {
            Expression term = condition(written);
            if (term.equals(decisive)) {
                return decisive;
            }
            if (!term.equals(neutral)) {
                terms.add(term);
            }
        }
        return terms.isEmpty() ? neutral : terms.size() == 1 ? terms.get(0) : new Logical(logical.kind(), terms);
    }
}
