package dev.gyre.engine.internal.dataflow;

/** One version of a join's static side, indexed for lookup. It is built off the row's thread and never changes. */
public interface StaticTable extends AutoCloseable {
    @Override
    void close();
}
