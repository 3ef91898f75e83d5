package dev.gyre.query.streaming;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gyre.query.streaming.CaseRunner.Way;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the engine to Spark's recorded answers. {@code -Dcases=REGEX} picks some of the cases. */
class StreamingConformanceTest {
    private static final String CASES = "dev.gyre.query.streaming.StreamingCase#all";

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
        CaseRunner.run(subject, Way.CRASHING, folder).assertSameAs(subject.recorded(), subject);
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource(CASES)
    void continuousTriggerEqualsOneRowBatches(StreamingCase subject) throws IOException {
        Transcript batches = CaseRunner.run(subject, Way.ONE_ROW_BATCHES, folder);
        assertThat(batches.schema())
                .as("the schema of a query that starts")
                .isEqualTo(subject.recorded().schema());
        CaseRunner.run(subject, Way.CONTINUOUS, folder).assertSameAs(batches, subject);
    }
}
