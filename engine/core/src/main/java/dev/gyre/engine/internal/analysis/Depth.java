package dev.gyre.engine.internal.analysis;

import dev.gyre.api.GyreException;
import dev.gyre.engine.internal.plan.Plan;
import dev.gyre.operators.internal.Limit;
import dev.gyre.operators.internal.Settings;
import java.util.IdentityHashMap;

/**
 * Keeps expressions and plans within what can be walked without exhausting the stack or the user's patience.
 *
 * <p>A chain such as {@code a + b + c}, or one call of {@code withColumn} after another, does not look nested but
 * makes a tree as deep as it is long. Trees may therefore be somewhat deeper than text may nest.
 */
final class Depth {
    // Generating code takes up to 2 KiB of stack for each level of an expression, and a thread usually has 1 MiB.
    private static final double LEVELS_PER_NESTING = 1.5;
    private static final double HEIGHT_PER_NESTING = 3;
    private static final int STEPS_PER_NESTING = 500;

    private final long nesting;
    private final IdentityHashMap<Plan, Extent> extents = new IdentityHashMap<>();
    private int level;
    private int queryLevel;

    private record Extent(int height, long steps) {}

    Depth(Settings settings) {
        nesting = settings.limit(Limit.NESTING);
    }

    /** Goes one level into a term. A failure ends the analysis, so only success needs {@link #leave}. */
    void enter() {
        if (++level > nesting * LEVELS_PER_NESTING) {
            throw tooDeep("A chain of operators", LEVELS_PER_NESTING);
        }
    }

    void leave() {
        level--;
    }

    /** The same for a query, whose levels mostly become steps of the plan. */
    void enterQuery() {
        if (++queryLevel > nesting * HEIGHT_PER_NESTING) {
            throw tooDeep("A chain of tables", HEIGHT_PER_NESTING);
        }
    }

    void leaveQuery() {
        queryLevel--;
    }

    /** Refuses a plan that is too deep, or that repeats its parts so often that it would be vast written out. */
    void check(Plan plan) {
        Extent extent = extent(plan);
        if (extent.height > nesting * HEIGHT_PER_NESTING) {
            throw tooDeep("A chain of steps in the query", HEIGHT_PER_NESTING);
        }
        if (extent.steps > nesting * STEPS_PER_NESTING) {
            throw new GyreException(
                    "QUERY_TOO_LARGE",
                    Limit.NESTING.exceeded(
                            "The number of steps in the query, with each view written out,",
                            nesting * STEPS_PER_NESTING));
        }
    }

    private Extent extent(Plan plan) {
        Extent known = extents.get(plan);
        if (known == null) {
            int height = 0;
            long steps = 1;
            for (Plan input : plan.inputs()) {
                Extent below = extent(input);
                height = Math.max(height, below.height);
                steps += below.steps;
            }
            known = new Extent(height + 1, steps);
            extents.put(plan, known);
        }
        return known;
    }

    private GyreException tooDeep(String what, double factor) {
        return new GyreException("NESTING_TOO_DEEP", Limit.NESTING.exceeded(what, (long) (nesting * factor)));
    }
}
