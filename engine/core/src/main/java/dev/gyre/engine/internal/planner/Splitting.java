package dev.gyre.engine.internal.planner;

import dev.gyre.operators.internal.stateful.KeyGrouper;
import dev.gyre.operators.internal.stateful.OperatorContext;
import java.util.List;
import java.util.function.Function;

/** Whether a step can run as several copies, each with a share of the keys. */
public sealed interface Splitting {
    /**
     * It can.
     *
     * @param groupers for each input, what makes the finder of a row's key group
     * @param endsOnlyChanges whether the end of a batch means nothing to a copy that got no row in it
     */
    record ByKey(List<Function<OperatorContext, KeyGrouper>> groupers, boolean endsOnlyChanges) implements Splitting {}

    /** It cannot, for a reason that follows the word "as". */
    record Whole(String reason) implements Splitting {}

    Splitting NO_KEY = new Whole("it has no key");

    /** For a step with one input. */
    static Splitting by(Function<OperatorContext, KeyGrouper> grouper) {
        return new ByKey(List.of(grouper), false);
    }
}
