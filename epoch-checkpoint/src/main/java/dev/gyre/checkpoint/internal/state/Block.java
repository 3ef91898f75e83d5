package dev.gyre.checkpoint.internal.state;

import org.jspecify.annotations.Nullable;

/** A run of the log's pages in one piece of memory. No record spans two blocks. */
final class Block {
    final long start;
    final int bytes;
    final long address;
    /** The position after the last byte that was written. It is set, with {@link #next}, when the block is full. */
    long filledTo;

    @Nullable
    Block next;

    Block(long start, int bytes, long address) {
        this.start = start;
        this.bytes = bytes;
        this.address = address;
        this.filledTo = end();
    }

    long end() {
        return start + bytes;
    }

    long addressOf(long position) {
        return address + (position - start);
    }
}
