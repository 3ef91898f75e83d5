package dev.gyre.engine.internal.runtime.stage;

import static java.util.Objects.requireNonNull;

import dev.gyre.checkpoint.internal.journal.Entry;
import dev.gyre.engine.internal.dataflow.QuietRuns;
import dev.gyre.engine.internal.dataflow.RowEnd;
import dev.gyre.engine.internal.runtime.ring.Arrivals;
import dev.gyre.engine.internal.runtime.ring.Events;
import dev.gyre.operators.internal.Operator;
import dev.gyre.operators.internal.codegen.Template;
import dev.gyre.operators.internal.row.BinaryRow;
import org.jspecify.annotations.Nullable;

/** The loop over one stream's rows, as a {@link Template}, so that the stage makes one virtual call for all of them. */
final class StreamRows implements RowRunner {
    /** Fewer rows cost less one by one. */
    private static final int LEAST_RUN_ROWS = 4;

    private final EventProcessor processor;
    private final Inlet stream;
    private final Operator input;
    private final @Nullable RowEnd rowEnd;
    private final @Nullable QuietRuns quietRuns;

    StreamRows(EventProcessor processor, Inlet stream, @Nullable RowEnd rowEnd) {
        this.processor = processor;
        this.stream = stream;
        this.rowEnd = rowEnd;
        input = stream.input;
        quietRuns = processor.dataflow().quietRuns();
    }

    @Override
    public int run(Stage stage, Arrivals arrivals, long first, int index, int count) {
        int next = index;
        while (next < count && !stage.halted()) {
            Entry event = arrivals.event(next);
            if (!Events.isUnwatchedRow(event) || Events.stream(event) != stream.index) {
                break;
            }
            stream.view(event);
            int like = 1;
            if (Events.isCounted(event)) {
                processor.count(event, stream);
            } else {
                like = arrivals.endOfLike(next, count) - next;
            }
            next += runLike(stage, first + next, like, arrivals.stride());
        }
        return next;
    }

    /** Runs the row in view and those that follow at even steps, and gives their number. */
    private int runLike(Stage stage, long first, int count, int stride) {
        BinaryRow row = stream.row;
        int done = 0;
        int nextTry = quietRuns == null ? count : 0;
        do {
            int rows = 0;
            if (done >= nextTry && count - done >= LEAST_RUN_ROWS) {
                rows = requireNonNull(quietRuns).take(row, stride, count - done);
                nextTry = done + Math.max(rows + 1, LEAST_RUN_ROWS);
            }
            if (rows > 0) {
                processor.pass(stream, rows);
            } else {
                rows = 1;
                processor.beginRow(stream);
                input.onRow(row);
                if (processor.takeFailure() != null) {
                    stage.markFailure(first + done);
                }
                processor.leaveRow();
            }
            if (rowEnd != null) {
                rowEnd.run();
            }
            done += rows;
            row.moveBy(rows * stride);
        } while (done < count && !stage.halted());
        return done;
    }
}
