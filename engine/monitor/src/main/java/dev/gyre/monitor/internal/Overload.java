package dev.gyre.monitor.internal;

import dev.gyre.StreamingQueryProgress;
import dev.gyre.engine.internal.runtime.progress.Node;
import dev.gyre.engine.internal.runtime.progress.QueryView;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Tells when input outruns processing. The two rates cannot: back-pressure holds the first down to the second, and an
 * epoch that is mostly idle lasts as long as a busy one. So this looks for input that piles up.
 */
final class Overload {
    private static final double CROWDED = 0.75;
    private static final int BATCHES_IN_A_ROW = 3;

    private Overload() {}

    /** The warning, or null while the query keeps up. */
    static @Nullable String of(QueryView query) {
        String sign = query.state() == QueryView.State.RUNNING ? sign(query) : null;
        return sign == null ? null : "Input is arriving faster than it is processed: " + sign + ".";
    }

    private static @Nullable String sign(QueryView query) {
        if (query.heldBecause() != null) {
            return "it is held back, because " + query.heldBecause();
        }
        for (Node node : query.stages()) {
            Node.Ring ring = node.ring();
            if (node.kind() == Node.Kind.STAGE && ring != null && ring.fill() >= CROWDED) {
                return "the input ring is %d%% full".formatted(Math.round(100 * ring.fill()));
            }
        }
        List<StreamingQueryProgress> recent = query.recent();
        if (lagGrows(lastOf(recent, BATCHES_IN_A_ROW + 1))) {
            return "the sources have fallen further behind in each of the last %d batches".formatted(BATCHES_IN_A_ROW);
        }
        long interval = query.intervalMillis();
        List<StreamingQueryProgress> last = lastOf(recent, BATCHES_IN_A_ROW);
        if (interval > 0
                && query.status().isTriggerActive()
                && !last.isEmpty()
                && last.stream().allMatch(batch -> batch.batchDuration() > interval)) {
            return "each of the last %d batches took longer than the trigger's %d ms"
                    .formatted(BATCHES_IN_A_ROW, interval);
        }
        return null;
    }

    /** None if there are not so many. */
    private static List<StreamingQueryProgress> lastOf(List<StreamingQueryProgress> batches, int count) {
        return batches.size() < count ? List.of() : batches.subList(batches.size() - count, batches.size());
    }

    private static boolean lagGrows(List<StreamingQueryProgress> batches) {
        long before = -1;
        for (StreamingQueryProgress batch : batches) {
            Long lag = Point.lag(batch);
            if (lag == null || lag <= before) {
                return false;
            }
            before = lag;
        }
        return !batches.isEmpty();
    }
}
