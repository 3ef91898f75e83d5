package dev.gyre.engine.internal.runtime.source;

import dev.gyre.engine.internal.runtime.agent.Lifecycle;
import dev.gyre.engine.internal.runtime.stage.Intake;
import java.util.Map;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * What the agents that drive a query work with.
 *
 * @param bounded whether the query stops once the input that was there at its start is done
 * @param forgiving whether it goes on from a record that cannot be decoded
 * @param ticking whether the clock alone can cause output
 * @param unreadColumns by stream, those that the rows which are read now need not have
 * @param receipts by stream, for the sources that acknowledge
 */
public record Driving(
        Schedule schedule,
        boolean bounded,
        boolean forgiving,
        BooleanSupplier ticking,
        IntFunction<Set<String>> unreadColumns,
        Intake intake,
        Barriers barriers,
        Demand demand,
        Lifecycle lifecycle,
        Map<Integer, Receipts> receipts) {
    @Nullable
    Receipts receipts(SplitCursor cursor) {
        return receipts.isEmpty() ? null : receipts.get(cursor.stream());
    }

    Set<String> unreadColumns(SplitCursor cursor) {
        return unreadColumns.apply(cursor.stream());
    }

    /** Whether sources should not be read just now. */
    boolean paused() {
        return lifecycle.stopping() || intake.ring().heldBecause() != null;
    }

    boolean needsTicks() {
        return ticking.getAsBoolean();
    }
}
