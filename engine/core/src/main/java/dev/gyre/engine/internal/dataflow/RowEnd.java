package dev.gyre.engine.internal.dataflow;

/** Under the continuous trigger, what follows a row. */
public interface RowEnd {
    /** Moves the watermark, and emits what that releases. */
    void run();
}
