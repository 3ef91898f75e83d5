package dev.gyre.engine.internal.runtime;

import dev.gyre.checkpoint.internal.journal.Generation;
import dev.gyre.checkpoint.internal.journal.Journal;
import dev.gyre.engine.internal.dataflow.PhysicalPlan;
import dev.gyre.engine.internal.optimizer.UnreadColumns;
import dev.gyre.engine.internal.runtime.recovery.CheckpointFolder;
import dev.gyre.engine.internal.runtime.recovery.Committer;
import dev.gyre.engine.internal.runtime.source.Demand;
import dev.gyre.engine.internal.runtime.source.SplitCursor;
import dev.gyre.engine.internal.runtime.stage.EventProcessor;
import dev.gyre.engine.internal.runtime.stage.StreamInfo;
import dev.gyre.engine.internal.runtime.table.StaticTables;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A query that has caught up with its past, and takes no input yet.
 *
 * @param past the generations before the one that is to begin
 * @param cursors by stream, for those that have a source
 */
record Recovered(
        QuerySpec spec,
        PhysicalPlan plan,
        List<StreamInfo> streams,
        Generation.Keeping keeping,
        Journal.Past past,
        @Nullable CheckpointFolder folder,
        EventProcessor processor,
        Committer committer,
        Map<Integer, SplitCursor> cursors,
        StaticTables tables,
        Demand demand,
        boolean needsTicks,
        Workshop workshop) {
    /** By stream, the columns that a version of the query never reads. Dead letters show whole rows, and so read all. */
    List<Set<String>> unreadColumns(QuerySpec query) {
        UnreadColumns unread = cursors.isEmpty() || query.options().keepsDeadLetters()
                ? UnreadColumns.NONE
                : UnreadColumns.of(query.results().stream()
                        .map(result -> result.output().plan())
                        .toList());
        return plan.streams().stream().map(unread::in).toList();
    }
}
