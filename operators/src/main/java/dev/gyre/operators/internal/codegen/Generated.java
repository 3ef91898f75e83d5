package dev.gyre.operators.internal.codegen;

import dev.gyre.operators.internal.DataException;
import dev.gyre.operators.internal.expression.Call;
import dev.gyre.operators.internal.function.Closure;
import java.util.List;

/** What every class that {@link ExpressionCompiler} generates extends. An instance belongs to one thread. */
public abstract class Generated implements Closure.Host {
    /** Counts rows, so that a shared subexpression knows whether its value is this row's. */
    protected long stamp;

    private List<Call> calls = List.of();

    final void start(Object[] objects, List<Call> fallibleCalls) {
        calls = fallibleCalls;
        link(objects);
    }

    /** Takes the scratch memory and the constants into fields of their own types. */
    protected abstract void link(Object[] objects);

    protected final DataException locate(DataException failure, int call) {
        return failure.in(calls.get(call).sql());
    }
}
