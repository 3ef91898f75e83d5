package dev.gyre.checkpoint.internal.memory;

import java.util.Arrays;

/** A native array of longs that grows and shrinks by chunks, so that it never copies its content. */
public final class LongArray {
    private static final int CHUNK_SHIFT = 11;
    private static final int CHUNK_LONGS = 1 << CHUNK_SHIFT;

    private final Arena arena;
    private long[] chunks = new long[1];
    private int chunkCount;

    public LongArray(Arena arena) {
        this.arena = arena;
    }

    public long get(long index) {
        return Native.getLong(address(index));
    }

    public void set(long index, long value) {
        Native.putLong(address(index), value);
    }

    /** Makes room for so many longs, with any content. One spare chunk is kept, so that a wavering length is cheap. */
    public void resize(long length) {
        int needed = Math.toIntExact((length + CHUNK_LONGS - 1) >>> CHUNK_SHIFT);
        while (chunkCount < needed) {
            if (chunkCount == chunks.length) {
                chunks = Arrays.copyOf(chunks, 2 * chunkCount);
            }
            chunks[chunkCount] = arena.allocate(CHUNK_LONGS * Long.BYTES);
            chunkCount++;
        }
        keep(needed + 1);
    }

    /** Frees all the memory. */
    public void release() {
        keep(0);
    }

    private void keep(int count) {
        while (chunkCount > count) {
            arena.free(chunks[--chunkCount]);
        }
    }

    private long address(long index) {
        assert index >>> CHUNK_SHIFT < chunkCount;
        return chunks[(int) (index >>> CHUNK_SHIFT)] + (index & (CHUNK_LONGS - 1)) * Long.BYTES;
    }
}
