package dev.gyre.engine.internal.runtime;

import dev.gyre.engine.internal.runtime.progress.QueryView;
import java.util.ArrayList;
import java.util.List;

/** The last view of each query that has ended, until a later run takes its place. Its owner guards it. */
final class EndedQueries {
    private static final int KEPT = 20;

    private final List<QueryView> views = new ArrayList<>();

    void add(QueryView view) {
        views.removeIf(view::isRunOfSameQuery);
        views.add(view);
        if (views.size() > KEPT) {
            // Queries that end well must not push a failure out of sight.
            views.remove(views.stream()
                    .filter(other -> other.state() != QueryView.State.FAILED)
                    .findFirst()
                    .orElse(views.get(0)));
        }
    }

    List<QueryView> views() {
        return List.copyOf(views);
    }

    void clear() {
        views.clear();
    }
}
