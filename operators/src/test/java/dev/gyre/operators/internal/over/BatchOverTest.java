package dev.gyre.operators.internal.over;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gyre.api.DayTimeIntervalType;
import dev.gyre.checkpoint.internal.memory.MemoryBudget;
import dev.gyre.operators.internal.expression.Literal;
import dev.gyre.operators.internal.over.Calls.Call;
import dev.gyre.operators.internal.stateful.OperatorRig;
import java.nio.file.Path;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Frames on either side of a row, over partitions large enough to need summaries, against plain Java. */
class BatchOverTest {
    private static final long[] OFFSETS = {Long.MIN_VALUE, -300, -40, -1, 0, 2, 90, 250, Long.MAX_VALUE};

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(longs = {0, 1, 2, 3, 4, 5, 6, 7, 8, 9})
    void everyAggregateSeesItsWholeFrame(long seed) {
        Random random = new Random(seed);
        int first = random.nextInt(OFFSETS.length - 1);
        long start = OFFSETS[first];
        long end = OFFSETS[Math.max(1, first + random.nextInt(OFFSETS.length - first))];
        boolean byRows = seed % 2 == 0;
        Frame frame = byRows
                ? Frame.of(Frame.Kind.ROWS, start, end)
                : new Frame(Frame.Kind.RANGE, micros(start), micros(end));
        List<Call> calls = Calls.aggregates(Calls.rows(0, 0)).stream()
                .map(call -> new Call(
                        WindowCall.of(call.window().function(), Calls.BY_TIME, frame), null, true, call.naive()))
                .toList();
        List<Payment> payments = Stream.generate(
                        () -> Payment.random(random, "card " + random.nextInt(6) / 2 % 2, (long) random.nextInt(700)))
                .limit(800)
                .toList();

        List<List<Object>> expected = new ArrayList<>();
        for (String card : List.of("card 0", "card 1")) {
            List<Payment> rows = payments.stream()
                    .filter(row -> row.card().equals(card))
                    .sorted(Comparator.comparing(Payment::time))
                    .toList();
            for (int place = 0; place < rows.size(); place++) {
                List<Payment> inFrame = new ArrayList<>();
                for (int other = 0; other < rows.size(); other++) {
                    long distance = byRows
                            ? other - place
                            : rows.get(other).time() - rows.get(place).time();
                    if (distance >= start && distance <= end) {
                        inFrame.add(rows.get(other));
                    }
                }
                expected.add(
                        calls.stream().map(call -> call.naive().apply(inFrame)).toList());
            }
        }

        assertThat(run(calls, payments.stream(), MemoryBudget.unlimited())).isEqualTo(expected);
    }

    @Test
    void aPartitionLargerThanTheBudgetSpills() {
        String wide = "x".repeat(1_000);
        Stream<Payment> payments =
                LongStream.range(0, 20_000).mapToObj(i -> new Payment("hot", 20_000 - i, 1L, 1.0, wide));

        List<List<Object>> sums = run(
                List.of(Calls.sum(Calls.rows(Calls.ALL, 0))), payments, new MemoryBudget(8 << 20, 1L << 30, folder));

        assertThat(sums)
                .isEqualTo(LongStream.rangeClosed(1, 20_000).mapToObj(List::of).toList());
    }

    private List<List<Object>> run(List<Call> calls, Stream<Payment> payments, MemoryBudget budget) {
        List<List<Object>> answers = new ArrayList<>();
        try (OperatorRig rig = new OperatorRig(folder, budget)) {
            BatchOver over = new BatchOver(
                    OverDriver.spec(calls), rig.newContext(), row -> answers.add(OverDriver.results(row, calls)));
            payments.forEach(payment -> over.onRow(payment.row()));
            over.onBatchEnd();
        }
        return answers;
    }

    private static Frame.Bound micros(long offset) {
        Frame.Bound counted = Frame.Bound.of(offset);
        return counted.distance() == null
                ? counted
                : new Frame.Bound(
                        counted.side(),
                        new Literal(
                                Duration.of(Math.abs(offset), ChronoUnit.MICROS), DayTimeIntervalType.DAY_TO_SECOND));
    }
}
