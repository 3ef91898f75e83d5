package dev.gyre.engine.internal.dataflow;

/** Hears of the partitions of one stream, each of which has a watermark of its own. */
public interface Partitions {
    /** For a stream that has one watermark. */
    Partitions IGNORED = new Partitions() {
        @Override
        public void add(String name) {}

        @Override
        public void select(String name) {}

        @Override
        public void remove(String name) {}
    };

    /** The partition exists, and holds the watermark back until it has rows. It may be known already. */
    void add(String name);

    /** The rows that follow are of this partition, which is added if it is new. */
    void select(String name);

    void remove(String name);
}
