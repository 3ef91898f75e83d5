package dev.gyre.engine.internal.session;

import dev.gyre.operators.internal.codegen.ExpressionCompiler;
import java.util.concurrent.atomic.AtomicBoolean;

/** Loads the compiler, once for the JVM, on a thread of its own while the caller parses its first query. */
public final class WarmUp {
    private static final AtomicBoolean STARTED = new AtomicBoolean();

    private WarmUp() {}

    public static void start() {
        if (STARTED.compareAndSet(false, true)) {
            Thread thread = new Thread(ExpressionCompiler::warmUp, "gyre-warm-up");
            thread.setDaemon(true);
            thread.start();
        }
    }
}
