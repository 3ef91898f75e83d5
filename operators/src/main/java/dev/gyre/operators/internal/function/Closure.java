package dev.gyre.operators.internal.function;

import dev.gyre.operators.internal.expression.Lambda;
import dev.gyre.operators.internal.row.Value;

/** A {@link Lambda} as a higher-order function receives it: set the parameters, then call. */
public final class Closure {
    /** The generated class that holds the bodies of lambdas. */
    public interface Host {
        Value callLambda(int number);
    }

    private final Host host;
    private final int number;
    private final Value[] parameters;

    public Closure(Host host, int number, Value[] parameters) {
        this.host = host;
        this.number = number;
        this.parameters = parameters;
    }

    public int arity() {
        return parameters.length;
    }

    public Value parameter(int index) {
        return parameters[index];
    }

    /** The result, which may view a parameter's bytes, and is valid until the next call. */
    public Value call() {
        return host.callLambda(number);
    }
}
