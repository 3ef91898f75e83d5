package dev.gyre.engine.internal.runtime.progress;

import dev.gyre.StreamingQueryProgress;
import dev.gyre.StreamingQueryStatus;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A query as one who watches it saw it at one moment. Taking it reads counters, and makes no stage wait.
 *
 * @param heldBecause why senders are being held back
 * @param intervalMillis of its micro-batches, or 0 if they have none or it runs continuously
 * @param recent its last reports, oldest first
 */
public record QueryView(
        UUID id,
        UUID runId,
        @Nullable String name,
        State state,
        StreamingQueryStatus status,
        @Nullable String failure,
        @Nullable String heldBecause,
        String explanation,
        boolean checkpointed,
        long intervalMillis,
        List<Node> stages,
        Totals totals,
        long outputRows,
        long deadLetters,
        List<StreamingQueryProgress> recent) {
    /** Where a query is in its life. */
    public enum State {
        RECOVERING,
        RUNNING,
        STOPPED,
        FAILED;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** What stays the same when it is started again. */
    public String label() {
        return name != null ? name : id.toString();
    }

    public Optional<StreamingQueryProgress> last() {
        return recent.isEmpty() ? Optional.empty() : Optional.of(recent.get(recent.size() - 1));
    }

    public boolean isRunOfSameQuery(QueryView other) {
        return id.equals(other.id) || label().equals(other.label());
    }
}
