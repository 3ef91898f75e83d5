package dev.gyre.monitor.internal;

import dev.gyre.StreamingQueryProgress;
import dev.gyre.StreamingQueryStatus;
import dev.gyre.engine.internal.runtime.progress.Node;
import dev.gyre.engine.internal.runtime.progress.QueryView;
import dev.gyre.engine.internal.runtime.progress.Totals;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** One query in {@code /api/queries}. The components are the JSON's fields. */
public record Report(
        UUID id,
        UUID runId,
        @Nullable String name,
        QueryView.State state,
        StreamingQueryStatus status,
        @Nullable String error,
        @Nullable String warning,
        String explanation,
        boolean checkpointed,
        Map<String, Long> totals,
        List<Node> stages,
        @Nullable StreamingQueryProgress lastProgress,
        List<Point> history) {
    static Report of(QueryView query) {
        Totals totals = query.totals();
        return new Report(
                query.id(),
                query.runId(),
                query.name(),
                query.state(),
                query.status(),
                query.failure(),
                Overload.of(query),
                query.explanation(),
                query.checkpointed(),
                new TreeMap<>(Map.of(
                        "batches", totals.batches(),
                        "inputRows", totals.inputRows(),
                        "outputRows", query.outputRows(),
                        "lateRows", totals.lateRows(),
                        "droppedLateRows", totals.droppedLateRows(),
                        "failedRows", totals.failedRows(),
                        "deadLetters", query.deadLetters())),
                query.stages(),
                query.last().orElse(null),
                query.recent().stream().map(Point::of).toList());
    }
}
