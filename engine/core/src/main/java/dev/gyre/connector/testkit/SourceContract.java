package dev.gyre.connector.testkit;

import dev.gyre.api.Row;
import dev.gyre.connector.Source;
import dev.gyre.connector.Split;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/** Checks that a source gives every row once, in a run and across restarts. */
public final class SourceContract {
    /** One input, such as a folder or a topic, that starts empty. */
    public interface Feed {
        /** Another streaming source of this input, not yet open. */
        Source newSource() throws Exception;

        /** Adds rows to the input, and returns once a source can find them. */
        void add(List<Row> rows) throws Exception;
    }

    private final Feed feed;
    private final IntFunction<Row> maker;
    private int added;

    private SourceContract(Feed feed, IntFunction<Row> maker) {
        this.feed = feed;
        this.maker = maker;
    }

    /**
     * Runs every scenario.
     *
     * @param rows gives a different row for each number from 0
     * @throws AssertionError naming the rule that the source broke
     */
    public static void verify(Feed feed, IntFunction<Row> rows) throws Exception {
        new SourceContract(feed, rows).verify();
    }

    private void verify() throws Exception {
        List<Split> taken = new ArrayList<>();
        String identity;
        try (Source source = resume(taken)) {
            identity = source.identity();
            take(source, taken, List.of(), "An empty input must give no rows.");
            take(source, taken, add(3), "A running source must find the rows that are added.");
            take(source, taken, List.of(), "A source must not give a row twice.");
            List<Row> twoAdditions =
                    Stream.concat(add(1).stream(), add(4).stream()).toList();
            take(source, taken, twoAdditions, "A source must find all that was added since it last looked.");
        }
        List<Row> whileDown = add(2);
        try (Source source = resume(taken)) {
            Verdicts.require(
                    source.identity().equals(identity), "A source's identity must be the same after a restart.");
            if (source.replayable()) {
                requireReplay(source, taken, Verdicts.rows(maker, 0, added - whileDown.size()));
            }
            take(
                    source,
                    taken,
                    whileDown,
                    "After a restart, a source must give just the rows of the splits that it was not told to skip.");
        }
        List<Row> available = add(2);
        List<Row> later;
        try (Source source = resume(taken)) {
            source.limitToAvailable();
            later = add(3);
            take(
                    source,
                    taken,
                    available,
                    "After limitToAvailable, a source must give just the rows that existed then.");
        }
        try (Source source = resume(taken)) {
            take(
                    source,
                    new ArrayList<>(),
                    later,
                    "The rows that limitToAvailable kept back must come in the next run.");
        }
        try (Source source = resume(taken)) {
            take(source, taken, later, "Splits that were read but never committed must come again.");
        }
    }

    private static void requireReplay(Source source, List<Split> taken, List<Row> expected) throws IOException {
        List<Row> again = Connectors.read(source, taken);
        Verdicts.requireSame(again, expected, "A replayable source must read the splits of an earlier run.");
        Verdicts.require(
                again.equals(Connectors.read(source, taken)),
                "A replayable split must give its rows in the same order each time.");
    }

    /** As the checkpoint does, keeps only the latest split of each key. */
    private Source resume(List<Split> taken) throws Exception {
        Map<String, Split> latest = new LinkedHashMap<>();
        taken.forEach(split -> latest.put(split.key(), split));
        Source source = feed.newSource();
        source.open();
        latest.values().forEach(source::skip);
        return source;
    }

    private List<Row> add(int count) throws Exception {
        List<Row> rows = Verdicts.rows(maker, added, added + count);
        added += count;
        feed.add(rows);
        return rows;
    }

    private static void take(Source source, List<Split> taken, List<Row> expected, String rule) throws IOException {
        List<Split> splits = Connectors.discoverAll(source);
        Verdicts.requireSame(Connectors.read(source, splits), expected, rule);
        taken.addAll(splits);
    }
}
