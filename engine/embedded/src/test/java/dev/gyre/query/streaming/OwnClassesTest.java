package dev.gyre.query.streaming;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gyre.DataStreamWriter;
import dev.gyre.Gyre;
import dev.gyre.Input;
import dev.gyre.Sender;
import dev.gyre.StreamingQuery;
import dev.gyre.TestDriver;
import dev.gyre.Trigger;
import dev.gyre.api.Row;
import java.lang.ref.WeakReference;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A query on real threads runs copies of the operators' classes, and a test driver runs the classes themselves. */
class OwnClassesTest {
    private static final Instant NOON = Instant.parse("2026-03-01T12:00:00Z");
    private static final String STREAM = "payments WATERMARK ts DELAY OF INTERVAL 0 SECONDS";
    private static final int ROWS = 400;

    @AutoClose
    private final Gyre gyre = Gyre.create();

    private final Input payments = gyre.input("payments", "card BIGINT, amount DOUBLE, ts TIMESTAMP");

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
        KeyedAggregate   | update | SELECT card % 3, sum(amount) FROM $ GROUP BY 1
        WindowAggregate  | append | SELECT card, max(amount) FROM $ GROUP BY window(ts, '1 minute', '10 seconds'), card
        SessionAggregate | append | SELECT card, count(*) FROM $ GROUP BY session_window(ts, '3 seconds'), card
        StreamingOver    | append | SELECT count(DISTINCT amount) OVER (PARTITION BY card + 1 ORDER BY ts ROWS 50 PRECEDING) FROM $
        Deduplication    | append | SELECT card FROM firsts
        LookupJoin       | append | SELECT card, id FROM $ JOIN range(9) ON id BETWEEN card AND card + 1
        StreamJoin       | append | SELECT b.card FROM $ a JOIN $ b ON a.card + 1 = b.card AND b.ts BETWEEN a.ts AND a.ts + INTERVAL 9 SECONDS
        Explode          | append | SELECT explode(array(card, -card)) FROM $
        StreamLimit      | append | SELECT card FROM $ LIMIT 9
        """)
    void anOperatorGivesTheSameRowsFromClassesOfItsOwn(String operator, String mode, String sql) {
        payments.toDF().dropDuplicates("card").createOrReplaceTempView("firsts");
        DataStreamWriter query = gyre.sql(sql.replace("$", STREAM))
                .writeStream()
                .outputMode(mode)
                .trigger(Trigger.continuous("1 hour"));
        List<Row> expected;
        try (TestDriver driver = TestDriver.of(query)) {
            sendAll();
            expected = driver.output();
        }

        List<List<Object>> rows = new ArrayList<>();
        Set<Class<?>> callers = new HashSet<>();
        for (int run = 0; run < 2; run++) {
            rows.clear();
            StreamingQuery running = query.foreach(row -> {
                        rows.add(row.toList());
                        StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
                                .forEach(frame -> callers.add(frame.getDeclaringClass()));
                    })
                    .start();
            sendAll();
            running.processAllAvailable();
            running.stop();
            assertThat(rows)
                    .isNotEmpty()
                    .isEqualTo(expected.stream().map(Row::toList).toList());
        }
        assertThat(callers)
                .filteredOn(type -> type.getSimpleName().equals(operator))
                .hasSize(2)
                .noneMatch(type -> type.getClassLoader() == Gyre.class.getClassLoader());

        List<WeakReference<Class<?>>> copies = callers.stream()
                .filter(type -> type.getSimpleName().equals(operator))
                .map(WeakReference<Class<?>>::new)
                .toList();
        callers.clear();
        long deadline = System.nanoTime() + TimeUnit.MINUTES.toNanos(1);
        while (copies.stream().anyMatch(copy -> copy.get() != null)) {
            assertThat(deadline - System.nanoTime())
                    .as("time left for the copies to be unloaded")
                    .isPositive();
            System.gc();
        }
    }

    private void sendAll() {
        Sender sender = payments.sender();
        for (int row = 0; row < ROWS; row++) {
            sender.setLong(0, row % 7)
                    .setDouble(1, row % 11)
                    .setInstant(2, NOON.plusSeconds(row))
                    .send();
        }
    }
}
