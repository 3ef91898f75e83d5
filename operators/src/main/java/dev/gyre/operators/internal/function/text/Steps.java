package dev.gyre.operators.internal.function.text;

import dev.gyre.operators.internal.DataException;
import dev.gyre.operators.internal.Limit;
import dev.gyre.operators.internal.function.CallSite;

/** Counts the characters that one call compares, so that two long texts fail their row instead of stalling the query. */
public final class Steps {
    private final long limit;
    private long taken;

    public Steps(CallSite site) {
        this(site.settings().limit(Limit.MATCH_STEPS));
    }

    private Steps(long limit) {
        this.limit = limit;
    }

    public static Steps upTo(long limit) {
        return new Steps(limit);
    }

    /** Starts on the next call. */
    public Steps reset() {
        taken = 0;
        return this;
    }

    public void take(long steps) {
        taken += steps;
        if (taken > limit) {
            throw new DataException(
                    "MATCH_TOO_COMPLEX", Limit.MATCH_STEPS.exceeded("The work of comparing these texts", limit));
        }
    }
}
