package dev.gyre.monitor.internal;

import dev.gyre.engine.internal.runtime.progress.QueryView;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The answer of {@code /health}: the worst state that any query is in. The components are the JSON's fields. */
public record Health(String status, List<Item> queries) {
    private static final List<QueryView.State> WORST_FIRST =
            List.of(QueryView.State.FAILED, QueryView.State.RECOVERING, QueryView.State.RUNNING);

    /** One query. */
    public record Item(
            UUID id,
            @Nullable String name,
            QueryView.State state,
            @Nullable String error) {}

    static Health of(List<QueryView> views) {
        return new Health(
                WORST_FIRST.stream()
                        .filter(state -> views.stream().anyMatch(view -> view.state() == state))
                        .findFirst()
                        .map(QueryView.State::toString)
                        .orElse("idle"),
                views.stream()
                        .map(view -> new Item(view.id(), view.name(), view.state(), view.failure()))
                        .toList());
    }

    int httpStatus() {
        return switch (status) {
            case "failed" -> 500;
            case "recovering" -> 503;
            default -> 200;
        };
    }
}
