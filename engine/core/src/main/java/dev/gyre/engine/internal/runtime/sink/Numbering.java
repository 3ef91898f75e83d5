package dev.gyre.engine.internal.runtime.sink;

import dev.gyre.connector.OutputNumber;

/** An output's number, reused from one output to the next. */
public final class Numbering implements OutputNumber {
    private long generation;
    private long position = -1;
    private long index;

    public void set(long newGeneration, long newPosition, long newIndex) {
        generation = newGeneration;
        position = newPosition;
        index = newIndex;
    }

    /** Moves on to the next output of this cause, which may be its first. */
    public void next(long causeGeneration, long causePosition) {
        set(causeGeneration, causePosition, causePosition == position ? index + 1 : 0);
    }

    @Override
    public long generation() {
        return generation;
    }

    @Override
    public long position() {
        return position;
    }

    @Override
    public long index() {
        return index;
    }

    @Override
    public String toString() {
        return generation + "." + position + "." + index;
    }
}
