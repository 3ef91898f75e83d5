package dev.gyre.engine.internal.planner.check;

import dev.gyre.api.GyreException;
import dev.gyre.connector.OutputMode;
import dev.gyre.engine.internal.plan.Plan;
import dev.gyre.engine.internal.planner.PlanningContext;
import java.util.Locale;

/** One thing that a streaming query must not do. */
@FunctionalInterface
interface Rule {
    /** Throws if this step, which has a stream below it, breaks the rule. */
    void check(Plan step, PlanningContext context);

    /** For what the output mode rules out, under Spark's condition. */
    static GyreException wrongMode(String reason) {
        return new GyreException("STREAMING_OUTPUT_MODE.UNSUPPORTED_OPERATION", reason);
    }

    /** For what Spark refuses without a condition of its own. */
    static GyreException unsupported(String what, String reason) {
        return new GyreException("UNSUPPORTED_STREAMING_OPERATION." + what, reason);
    }

    static String nameOf(OutputMode mode) {
        return mode.name().toLowerCase(Locale.ROOT);
    }
}
