package dev.gyre.checkpoint.internal.state;

import dev.gyre.checkpoint.internal.memory.Native;

/**
 * Places in the state of several tables that one row is about to read. Read one after another, each would wait for
 * memory in turn; read here, in a loop that does nothing else, their waits overlap. No store may change between the first
 * {@link #add} and {@link #run}.
 */
public final class Fetches {
    private final long[] addresses = new long[64];
    private int count;

    /** Keeps the compiler from dropping the reads. */
    long touched;

    void add(long address) {
        if (count < addresses.length) {
            addresses[count++] = address;
        }
    }

    /** Brings the places into the processor's cache, and forgets them. */
    public void run() {
        long sum = 0;
        for (int i = 0; i < count; i++) {
            sum += Native.getLong(addresses[i]);
        }
        touched = sum;
        count = 0;
    }
}
