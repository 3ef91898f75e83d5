package dev.gyre.checkpoint.internal.state;

/**
 * What a store's log was at a barrier. With the bytes between the two positions, this is the whole state.
 *
 * @param sequence the last creation sequence that was given out
 */
public record LogBounds(long head, long tail, long sequence) {
    public long bytes() {
        return tail - head;
    }
}
