package dev.gyre.query.streaming;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gyre.query.streaming.CaseRunner.Way;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the engine to Spark's recorded answers. {@code -Dcases=REGEX} picks some of the cases. */
class StreamingConformanceTest {
    private static final String CASES = "dev.gyre.query.streaming.StreamingCase#all";

    private static final int[] PARALLELISMS = {3, 2, 2, 1, 5};

    @TempDir
    static Path folder;

    @ParameterizedTest(name = "{0}")
    @MethodSource(CASES)
    void microBatchesGiveSparksAnswers(StreamingCase subject) throws IOException {
        CaseRunner.run(subject, Way.MICRO_BATCHES, folder).assertSameAs(subject.recorded(), subject);
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource(CASES)
    void crashAfterEveryStepChangesNothing(StreamingCase subject) throws IOException {
        Transcript single = CaseRunner.run(subject, Way.CRASHING, folder);
        single.assertSameAs(subject.recorded(), subject);

        // The parallelism changes at most starts, and then not even the order of the rows may differ.
        AtomicInteger starts = new AtomicInteger();
        Transcript parallel = CaseRunner.run(
                subject, Way.CRASHING, folder, () -> PARALLELISMS[starts.getAndIncrement() % PARALLELISMS.length]);
        parallel.assertSameAs(single, subject);
        assertThat(parallel.steps()).isEqualTo(single.steps());
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource(CASES)
    void continuousTriggerEqualsOneRowBatches(StreamingCase subject) throws IOException {
        Transcript batches = CaseRunner.run(subject, Way.ONE_ROW_BATCHES, folder);
        assertThat(batches.schema())
                .as("the schema of a query that starts")
                .isEqualTo(subject.recorded().schema());
        Transcript single = CaseRunner.run(subject, Way.CONTINUOUS, folder);
        single.assertSameAs(batches, subject);
        assertThat(CaseRunner.run(subject, Way.CONTINUOUS, folder, () -> 3).steps())
                .as("with parallelism 3")
                .isEqualTo(single.steps());
    }
}
