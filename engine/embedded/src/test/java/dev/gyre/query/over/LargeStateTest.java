package dev.gyre.query.over;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gyre.Gyre;
import dev.gyre.Input;
import dev.gyre.Sender;
import dev.gyre.StreamingQuery;
import dev.gyre.Trigger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Tables large enough for the stage to fetch the state of waiting rows ahead, which must change no answer. */
class LargeStateTest {
    private static final int CARDS = 10_000;

    @Test
    void numbersStringsAndNullsAsKeysAreCountedRight() {
        List<List<Object>> expected = new ArrayList<>();
        List<List<Object>> answers = new ArrayList<>();
        try (Gyre gyre = Gyre.create()) {
            gyre.sql("SELECT id AS card, -id AS usual FROM range(" + CARDS + ")")
                    .createOrReplaceTempView("profiles");
            Input payments = gyre.input("payments", "name STRING, card BIGINT, ts TIMESTAMP");
            StreamingQuery query = gyre.sql("""
                            SELECT usual, count(*) OVER (PARTITION BY card ORDER BY ts), count(*) OVER (PARTITION BY name ORDER BY ts)
                            FROM payments WATERMARK ts DELAY OF INTERVAL 1 SECOND LEFT JOIN profiles USING (card)""")
                    .writeStream()
                    .trigger(Trigger.continuous("1 hour"))
                    .foreach(row -> answers.add(row.toList()))
                    .start();
            Sender sender = payments.sender();
            Map<Long, Long> counts = new HashMap<>();
            Random random = new Random(1);
            for (long time = 1; time <= 4 * CARDS; time++) {
                Long card = random.nextInt(50) == 0 ? null : (long) random.nextInt(CARDS);
                if (card == null) {
                    sender.setNull(0).setNull(1);
                } else {
                    sender.setString(0, "card " + card).setLong(1, card);
                }
                sender.setEpochMillis(2, time).send();
                long count = counts.merge(card, 1L, Long::sum);
                expected.add(Arrays.asList(card == null ? null : -card, count, count));
            }
            query.processAllAvailable();
        }

        assertThat(answers).isEqualTo(expected);
    }
}
