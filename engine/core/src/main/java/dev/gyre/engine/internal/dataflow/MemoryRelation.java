package dev.gyre.engine.internal.dataflow;

import dev.gyre.engine.internal.plan.Relation;
import dev.gyre.operators.internal.row.BinaryRow;
import java.util.List;

/** A static relation whose rows are at hand, such as a memory sink's. */
public interface MemoryRelation extends Relation {
    /** The rows as they are now. Nothing changes them afterwards. */
    List<BinaryRow> rows();
}
