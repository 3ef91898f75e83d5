package dev.gyre;

import dev.gyre.engine.internal.runtime.QuerySpec;
import dev.gyre.engine.internal.session.Session;
import java.util.HashMap;
import java.util.Map;
import java.util.function.UnaryOperator;

/** Lets a test start a query in an environment of its own. */
public final class Internals {
    private Internals() {}

    public static Session session(Gyre gyre) {
        return gyre.session();
    }

    public static QuerySpec spec(DataStreamWriter writer) {
        return writer.spec(Map.of(), UnaryOperator.identity(), new HashMap<>());
    }
}
