package dev.gyre.operators.internal.function.math;

import org.agrona.collections.Hashing;

/** Stretches one result of {@code rand()} into many random numbers, so that they replay as it does. */
public final class Draws {
    private Draws() {}

    /** The {@code index}th number that a draw stands for, from 0 up to but not including {@code bound}. */
    public static int below(int bound, double draw, int index) {
        long mixed = Double.doubleToRawLongBits(draw) + index * 0x9E37_79B9_7F4A_7C15L;
        return Math.floorMod(Hashing.hash(mixed), bound);
    }
}
