package dev.gyre.operators.internal.function;

import dev.gyre.api.DataType;
import dev.gyre.api.Row;
import dev.gyre.operators.internal.DataException;
import dev.gyre.operators.internal.Settings;
import dev.gyre.operators.internal.expression.Call;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Expressions;
import dev.gyre.operators.internal.expression.Literal;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One call in a compiled query, for the constructors of what its function prepares. */
public final class CallSite {
    private final Call call;
    private final int number;
    private final Settings settings;
    private final Function<Expression, Literal> evaluator;

    public CallSite(Call call, int number, Settings settings, Function<Expression, Literal> evaluator) {
        this.call = call;
        this.number = number;
        this.settings = settings;
        this.evaluator = evaluator;
    }

    public Call call() {
        return call;
    }

    /** Tells this site from the others of its query. The same query always gets the same numbers. */
    public int number() {
        return number;
    }

    public Settings settings() {
        return settings;
    }

    public DataType resultType() {
        return call.type();
    }

    public int size() {
        return call.arguments().size();
    }

    public DataType type(int argument) {
        return call.arguments().get(argument).type();
    }

    /** The argument's value as {@link Row#get} gives it, if it is the same for all rows and not null. */
    public @Nullable Object constant(int argument) {
        Expression expression = call.arguments().get(argument);
        if (!Expressions.isConstant(expression)) {
            return null;
        }
        try {
            return evaluator.apply(expression).value();
        } catch (DataException raisedByTheFirstRowThatNeedsIt) {
            return null;
        }
    }
}
