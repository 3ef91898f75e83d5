package dev.gyre.engine.internal.runtime.stage;

import dev.gyre.engine.internal.dataflow.RowEnd;
import dev.gyre.operators.internal.Operator;
import dev.gyre.operators.internal.codegen.Template;
import dev.gyre.operators.internal.row.BinaryRow;
import org.jspecify.annotations.Nullable;

/** The loop over one stream's rows, as a {@link Template}, so that the stage makes one virtual call for all of them. */
final class PlainRows implements RowRunner {
    private final EventProcessor processor;
    private final Inlet stream;
    private final Operator input;
    private final @Nullable RowEnd rowEnd;

    PlainRows(EventProcessor processor, Inlet stream, @Nullable RowEnd rowEnd) {
        this.processor = processor;
        this.stream = stream;
        this.rowEnd = rowEnd;
        input = stream.input;
    }

    @Override
    public int run(Stage stage, long first, int count, int stride) {
        BinaryRow row = stream.row;
        for (int done = 0; ; row.moveBy(stride)) {
            processor.beginRow(stream);
            input.onRow(row);
            if (processor.takeFailure() != null) {
                stage.markFailure(first + done);
            }
            processor.leaveRow();
            if (rowEnd != null) {
                rowEnd.run();
            }
            if (++done == count || stage.halted()) {
                return done;
            }
        }
    }
}
