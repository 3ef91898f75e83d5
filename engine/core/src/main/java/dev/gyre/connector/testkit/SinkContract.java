package dev.gyre.connector.testkit;

import dev.gyre.api.Row;
import dev.gyre.connector.Sink;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.function.IntFunction;

/**
 * Checks that a sink keeps the guarantee that it declares. It plays a query of four epochs, stops it after each of its
 * steps in turn, and recovers as Gyre does. A stop is a call of {@link Sink#close}, so what only a real kill or a power
 * loss can do to a destination needs a test of its own.
 */
public final class SinkContract {
    /** One destination, such as a folder or a table, that starts empty. */
    public interface Destination {
        /** Another streaming sink to this destination, not yet open. */
        Sink newSink() throws Exception;

        /** The rows that a reader would find there now. */
        List<Row> visibleRows() throws Exception;
    }

    private SinkContract() {}

    /**
     * Runs every scenario.
     *
     * @param destinations makes a new one for each scenario
     * @param rows gives a different row for each number from 0
     * @throws AssertionError naming the scenario, and the rule that the sink broke
     */
    public static void verify(Callable<Destination> destinations, IntFunction<Row> rows) throws Exception {
        List<Row> output = Verdicts.rows(rows, 0, PlayedQuery.ROWS);
        for (int steps = 0; steps <= PlayedQuery.STEPS; steps++) {
            PlayedQuery query = new PlayedQuery(destinations.call(), output, "Stopped after " + steps + " steps");
            query.run(steps);
            query.run(steps % 3);
            query.finish(output);
        }

        PlayedQuery fallenBack =
                new PlayedQuery(destinations.call(), output, "Recovered from the epoch before the last");
        fallenBack.finish(output);
        fallenBack.loseLastCommit();
        fallenBack.finish(output);

        Destination shared = destinations.call();
        List<Row> both = Verdicts.rows(rows, 0, 2 * PlayedQuery.ROWS);
        new PlayedQuery(shared, output, "Never stopped").finish(output);
        PlayedQuery second = new PlayedQuery(
                shared,
                both.subList(output.size(), both.size()),
                "Started with a new checkpoint on the output of an old one");
        second.finish(both);
    }
}
