package dev.gyre.api;

import java.time.Instant;

/**
 * Code that keeps state for each key of a grouped stream, as in Spark's {@code transformWithState}, but called for one
 * row at a time. An instance is used by one thread.
 *
 * <p>After a crash it is called again with the same rows, so what it does must depend only on its arguments and its
 * state. A call that throws has no effect: its changes of state, its timers and its output are all taken back.
 */
public interface StatefulProcessor {
    /** Declares the state, once at each start. State that is no longer declared is dropped. */
    default void init(StatefulProcessorHandle handle) throws Exception {}

    /** Takes a row and its grouping columns. Both are valid only during the call. */
    void handleInputRow(Row key, Row row, ProcessorContext context) throws Exception;

    /** A timer of this key has come due. Timers fire by time, and then in the order in which they were set. */
    default void handleExpiredTimer(Row key, Instant time, ProcessorContext context) throws Exception {}

    /** The query has stopped. */
    default void close() {}
}
