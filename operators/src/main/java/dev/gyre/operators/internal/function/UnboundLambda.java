package dev.gyre.operators.internal.function;

import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Variable;
import java.util.List;
import java.util.function.Function;

/**
 * A lambda as written, whose parameters have no types yet.
 *
 * @param names none if it takes any number of parameters and uses none
 * @param body resolves the body, given a variable for each name
 */
public record UnboundLambda(List<String> names, Function<List<Variable>, Expression> body) {
    public UnboundLambda {
        names = List.copyOf(names);
    }
}
