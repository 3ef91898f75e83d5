package dev.gyre.engine.internal.runtime.stage;

import dev.gyre.engine.internal.dataflow.QuietRuns;
import dev.gyre.engine.internal.dataflow.RowEnd;
import dev.gyre.operators.internal.Operator;
import dev.gyre.operators.internal.codegen.Template;
import dev.gyre.operators.internal.row.BinaryRow;
import org.jspecify.annotations.Nullable;

/** The loop over one stream's rows, as a {@link Template}, so that the stage makes one virtual call for all of them. */
final class PlainRows implements RowRunner {
    /** Fewer rows cost less one by one. */
    private static final int LEAST_RUN_ROWS = 4;

    private final EventProcessor processor;
    private final Inlet stream;
    private final Operator input;
    private final @Nullable RowEnd rowEnd;
    private final @Nullable QuietRuns quietRuns;

    PlainRows(EventProcessor processor, Inlet stream, @Nullable RowEnd rowEnd) {
        this.processor = processor;
        this.stream = stream;
        this.rowEnd = rowEnd;
        input = stream.input;
        quietRuns = processor.dataflow().quietRuns();
    }

    @Override
    public int run(Stage stage, long first, int count, int stride) {
        BinaryRow row = stream.row;
        int done = 0;
        do {
            int rows =
                    quietRuns == null || count - done < LEAST_RUN_ROWS ? 0 : quietRuns.take(row, stride, count - done);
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
