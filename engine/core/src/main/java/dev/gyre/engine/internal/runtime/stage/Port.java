package dev.gyre.engine.internal.runtime.stage;

import dev.gyre.engine.internal.runtime.sink.Outlet;
import dev.gyre.operators.internal.Operator;
import dev.gyre.operators.internal.codegen.Template;
import dev.gyre.operators.internal.row.BinaryRow;

/** Where one result leaves the dataflow, as a {@link Template}. */
final class Port implements Operator {
    private final Outputs outputs;
    private final Outputs.Tally tally;
    private final Outlet outlet;
    private final boolean answers;

    /** A port that answers also gives its rows to the caller that waits for them. */
    Port(Outputs outputs, Outputs.Tally tally, boolean answers) {
        this.outputs = outputs;
        this.tally = tally;
        this.answers = answers;
        outlet = tally.outlet;
    }

    @Override
    public void onRow(BinaryRow row) {
        if (outputs.admit()) {
            if (answers) {
                outputs.reply(row);
            }
            outlet.write(row, outputs.number(tally));
        }
    }
}
