package dev.gyre.engine.internal.analysis;

import dev.gyre.api.GyreException;

/** Checks the number of arguments of the functions that the analyzer resolves itself. */
final class Arity {
    private Arity() {}

    static void require(String function, int given, int fewest, int most) {
        if (given < fewest || given > most) {
            String wanted = fewest == most
                    ? "" + fewest
                    : most == Integer.MAX_VALUE ? fewest + " or more" : fewest + " to " + most;
            throw new GyreException(
                    "WRONG_NUM_ARGS.WITHOUT_SUGGESTION",
                    "%s takes %s argument%s, not %d.".formatted(function, wanted, most == 1 ? "" : "s", given));
        }
    }
}
