package dev.gyre.operators.internal.function.core;

import dev.gyre.operators.internal.RowContext;
import dev.gyre.operators.internal.function.CallSite;

/**
 * Random numbers for one call site that a replay draws again: they depend only on the seed, on the position in the
 * query's input, and on how many were drawn before at that position.
 */
public final class Draws {
    private static final long GOLDEN_GAMMA = 0x9E3779B97F4A7C15L;

    private final RowContext context;
    private long seed;
    private long position = Long.MIN_VALUE;
    private long state;

    /** Seeded by the query and the call site, until {@link #seededBy} says otherwise. */
    public Draws(RowContext context, CallSite site) {
        this.context = context;
        seed = mix(context.seed()) + site.number();
    }

    /** Takes the seed that the user gave, which must be the same each time. */
    public Draws seededBy(long userSeed) {
        seed = userSeed;
        return this;
    }

    public long nextLong() {
        if (position != context.position()) {
            position = context.position();
            state = mix(mix(seed) + position * GOLDEN_GAMMA);
        }
        state += GOLDEN_GAMMA;
        return mix(state);
    }

    /** At least 0 and less than 1. */
    public double nextDouble() {
        return (nextLong() >>> 11) * 0x1p-53;
    }

    /** At least 0 and less than {@code bound}. */
    public int nextInt(int bound) {
        return (int) (nextDouble() * bound);
    }

    /** The finalizer of SplitMix64. */
    private static long mix(long value) {
        long mixed = (value ^ (value >>> 30)) * 0xBF58476D1CE4E5B9L;
        mixed = (mixed ^ (mixed >>> 27)) * 0x94D049BB133111EBL;
        return mixed ^ (mixed >>> 31);
    }
}
