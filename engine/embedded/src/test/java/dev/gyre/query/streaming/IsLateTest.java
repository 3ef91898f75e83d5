package dev.gyre.query.streaming;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gyre.Gyre;
import dev.gyre.Sender;
import dev.gyre.StreamingQuery;
import dev.gyre.Trigger;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IsLateTest {
    @ParameterizedTest
    @ValueSource(ints = {1, 2})
    void onlyTheRowBehindTheWatermarkIsMarked(int parallelism) {
        List<Boolean> marks = new ArrayList<>();
        try (Gyre gyre = Gyre.create()) {
            Sender sender = gyre.input("events", "k BIGINT, ts TIMESTAMP").sender();
            StreamingQuery query = gyre.sql("""
                    SELECT is_late(), count(*) OVER (PARTITION BY k ORDER BY ts RANGE INTERVAL 1 MINUTE PRECEDING)
                    FROM events WATERMARK ts DELAY OF INTERVAL 10 SECONDS""")
                    .writeStream()
                    .trigger(Trigger.continuous("1 hour"))
                    .option("parallelism", parallelism)
                    .foreach(row -> marks.add(row.getBoolean(0)))
                    .start();
            for (long second : new long[] {100, 101, 95, 50, 102}) {
                sender.setLong(0, second).setEpochMillis(1, second * 1000).send();
            }
            query.stop();
        }

        assertThat(marks).containsExactly(false, false, false, true, false);
    }
}
