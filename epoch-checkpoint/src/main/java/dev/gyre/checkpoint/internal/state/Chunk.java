package dev.gyre.checkpoint.internal.state;

/**
 * A run of a log's bytes within one block.
 *
 * @param blockStart the position at which the block begins
 * @param offset where the run begins in the block
 */
public record Chunk(long blockStart, int blockBytes, int offset, int length) {
    public long start() {
        return blockStart + offset;
    }

    public long end() {
        return start() + length;
    }
}
