package dev.gyre.operators.internal.aggregate.accumulator;

/** An accumulator with a faster way to take many rows. It must leave the very bits that adding them one by one would. */
public interface RunAccumulator extends Accumulator {
    /** Adds the rows whose bits are set, in order. */
    void addRun(Cell cell, int at, RowRun run, long rows);
}
