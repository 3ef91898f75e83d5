package dev.gyre.io.internal.rate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gyre.api.StructType;
import dev.gyre.connector.ConnectorContext;
import dev.gyre.connector.Options;
import dev.gyre.connector.Source;
import dev.gyre.connector.Split;
import dev.gyre.connector.testkit.Connectors;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class RateSourcesTest {
    private final AtomicLong now = new AtomicLong(5000);

    private Source rate(Map<String, String> options) {
        return RateConnector.source(new Options(options), () -> Instant.ofEpochMilli(now.get()));
    }

    private static List<String> next(Source source, List<Split> splits) throws IOException {
        return Connectors.read(source, splits).stream()
                .map(row -> row.getLong(1) + "@" + row.getEpochMicros(0) / 1000)
                .toList();
    }

    @Test
    void batchesHoldWholeSecondsAndAContinuousQueryGetsWhatIsDue() throws IOException {
        Source source = rate(Map.of("rowsPerSecond", "4"));
        now.set(5999);
        assertThat(source.discover()).isEmpty();
        now.set(6300);
        assertThat(next(source, source.discover())).containsExactly("0@5000", "1@5250", "2@5500", "3@5750");
        assertThat(next(source, source.await(Duration.ofMillis(1)))).containsExactly("4@6000", "5@6250");
        assertThat(source.discover()).isEmpty();
    }

    @Test
    void theRampAddsTheSameStepEachSecond() {
        Pace pace = new Pace(0, 0, 10, 4);
        assertThat(LongStream.range(0, 7).map(pace::rowsOf)).containsExactly(2L, 4L, 6L, 8L, 10L, 10L, 10L);
        for (Pace each : List.of(pace, new Pace(7, 3, 2, 5), new Pace(0, 0, 3001, 2))) {
            for (long value = each.firstValue(); value < 5000; value++) {
                assertThat(each.endBefore(each.millisOf(value))).isLessThanOrEqualTo(value);
                assertThat(each.endBefore(each.millisOf(value) + 1)).isGreaterThan(value);
            }
        }
    }

    @Test
    void aRestartKeepsThePaceOrGoesOnFromTheSameValueAtANewOne() throws IOException {
        Source first = rate(Map.of("rowsPerSecond", "2"));
        now.set(6000);
        List<Split> taken = first.discover();
        now.set(7000);
        Source same = rate(Map.of("rowsPerSecond", "2"));
        same.skip(taken.get(0));
        assertThat(next(same, same.discover())).containsExactly("2@6000", "3@6500");

        Source slower = rate(Map.of("rampUpTime", "0s"));
        slower.skip(taken.get(0));
        now.set(8000);
        assertThat(next(slower, taken)).containsExactly("0@5000", "1@5500");
        assertThat(next(slower, slower.discover())).containsExactly("2@7000");
    }

    @Test
    void microBatchesGoOnWhereTheyStopped() throws IOException {
        ConnectorContext context = Connectors.context(Map.of("rowsPerBatch", "2", "startTimestamp", "100"), true);
        Source first = new RateMicroBatchConnector().source(RateConnector.COLUMNS, context);
        List<Split> taken = first.discover();
        assertThat(next(first, taken)).containsExactly("0@100", "1@100");
        Source second = new RateMicroBatchConnector().source(RateConnector.COLUMNS, context);
        second.skip(taken.get(0));
        second.limitToAvailable();
        assertThat(next(second, Connectors.discoverAll(second))).containsExactly("2@1100", "3@1100");
    }

    @Test
    void refusesWhatItCannotDo() {
        assertThatThrownBy(() -> rate(Map.of("rowsPerSecond", "0"))).hasMessageContaining("rowsPerSecond");
        assertThatThrownBy(() -> new RateConnector().schema(null, Connectors.context(Map.of(), false)))
                .hasMessageContaining("readStream");
        assertThatThrownBy(() ->
                        new RateConnector().schema(StructType.fromDDL("x INT"), Connectors.context(Map.of(), true)))
                .hasMessageContaining("value BIGINT");
    }
}
