package dev.gyre.connector.testkit;

import dev.gyre.api.Row;
import dev.gyre.connector.HeldOutput;
import dev.gyre.connector.OutputNumber;
import dev.gyre.connector.Sink;
import dev.gyre.connector.SinkContext;
import dev.gyre.operators.internal.row.RowView;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Drives a sink as a query with a checkpoint does, for any number of steps at a time. */
final class PlayedQuery {
    /** For each epoch from 0, how many rows there are by its end. The second has none of its own. */
    private static final int[] ROWS_BY_EPOCH = {0, 3, 3, 5, 8};

    private static final int EPOCHS = ROWS_BY_EPOCH.length - 1;
    static final int ROWS = ROWS_BY_EPOCH[EPOCHS];
    static final int STEPS = ROWS + 3 * EPOCHS;

    private interface Step {
        void run() throws Exception;
    }

    private final SinkContract.Destination destination;
    private final List<Row> output;
    private final List<Row> earlier;
    private final String scenario;
    private final String checkpointId = UUID.randomUUID().toString();

    /** What each committed epoch staged, from epoch 0. */
    private final List<byte[]> commits = new ArrayList<>(List.of(new byte[0]));

    private byte[] staged = new byte[0];
    private int everCommitted;

    PlayedQuery(SinkContract.Destination destination, List<Row> output, String scenario) throws Exception {
        this.destination = destination;
        this.output = output;
        this.scenario = scenario + ": ";
        earlier = destination.visibleRows();
    }

    void loseLastCommit() {
        commits.remove(commits.size() - 1);
    }

    /** Runs to the end, and checks that the destination holds these rows. */
    void finish(List<Row> expected) throws Exception {
        Sink.Guarantee guarantee = run(STEPS);
        if (guarantee == Sink.Guarantee.AT_LEAST_ONCE) {
            Verdicts.requireAll(destination.visibleRows(), expected, scenario + "every row must arrive.");
        } else {
            Verdicts.requireSame(destination.visibleRows(), expected, scenario + "every row must arrive once.");
        }
    }

    /** Recovers, takes at most so many steps, and stops. */
    Sink.Guarantee run(int steps) throws Exception {
        try (Sink sink = destination.newSink()) {
            int committed = commits.size() - 1;
            HeldOutput held = sink.open(new SinkContext(checkpointId, "sink", committed, commits.get(committed)));
            if (sink.guarantee() == Sink.Guarantee.EXACTLY_ONCE_AT_COMMIT) {
                requireVisible(
                        ROWS_BY_EPOCH[everCommitted], "open must publish the committed epoch, and nothing later.");
            }
            List<Step> plan = plan(sink, held, committed);
            for (Step step : plan.subList(0, Math.min(steps, plan.size()))) {
                step.run();
            }
            return sink.guarantee();
        }
    }

    /** The first row of each epoch is written before the last epoch is published, as it may be in a query. */
    private List<Step> plan(Sink sink, HeldOutput held, int committed) {
        List<Step> plan = new ArrayList<>();
        Deque<Step> pending = new ArrayDeque<>();
        IntStream.rangeClosed(committed + 1, EPOCHS).forEach(epoch -> {
            IntStream.range(ROWS_BY_EPOCH[epoch - 1], ROWS_BY_EPOCH[epoch]).forEach(row -> {
                plan.add(() -> write(sink, held, row));
                plan.addAll(pending);
                pending.clear();
            });
            plan.addAll(pending);
            pending.clear();
            plan.add(() -> stage(sink, epoch));
            plan.add(() -> commit(epoch));
            pending.add(() -> publish(sink, epoch));
        });
        plan.addAll(pending);
        return plan;
    }

    private void write(Sink sink, HeldOutput held, int row) throws Exception {
        // Two outputs share each cause.
        OutputNumber number = new Numbered(1, row / 2, row % 2);
        if (held.contains(number)) {
            return;
        }
        RowView view = (RowView) output.get(row).copy();
        sink.write(view, number);
        view.expire();
        sink.flush();
        if (sink.guarantee() == Sink.Guarantee.EXACTLY_ONCE_AT_ONCE) {
            Verdicts.requireAll(
                    destination.visibleRows(),
                    output.subList(0, row + 1),
                    scenario + "a row must be visible after flush.");
        }
    }

    private void stage(Sink sink, int epoch) throws Exception {
        sink.endBatch(epoch - 1L);
        staged = sink.stage(epoch);
        if (sink.guarantee() == Sink.Guarantee.EXACTLY_ONCE_AT_COMMIT) {
            requireVisible(ROWS_BY_EPOCH[everCommitted], "rows must stay hidden until they are published.");
        }
    }

    private void commit(int epoch) {
        commits.add(staged);
        everCommitted = Math.max(everCommitted, epoch);
    }

    private void publish(Sink sink, int epoch) throws Exception {
        sink.publish(epoch, commits.get(epoch));
        if (sink.guarantee() == Sink.Guarantee.EXACTLY_ONCE_AT_COMMIT) {
            requireVisible(ROWS_BY_EPOCH[everCommitted], "publish must show its epoch's rows, and no later ones.");
        }
    }

    private void requireVisible(int rows, String rule) throws Exception {
        List<Row> expected =
                Stream.concat(earlier.stream(), output.stream().limit(rows)).toList();
        Verdicts.requireSame(destination.visibleRows(), expected, scenario + rule);
    }
}
