package dev.gyre.query.parallel;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gyre.DataFrame;
import dev.gyre.DataStreamWriter;
import dev.gyre.Gyre;
import dev.gyre.Input;
import dev.gyre.Sender;
import dev.gyre.StreamingQuery;
import dev.gyre.TestDriver;
import dev.gyre.Trigger;
import dev.gyre.api.DataType;
import dev.gyre.api.GyreException;
import dev.gyre.api.Row;
import dev.gyre.api.TimeMode;
import dev.gyre.engine.internal.runtime.rehearsal.MadeUpValues;
import dev.gyre.operators.internal.expression.Literal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WarmUpTest {
    private static final Instant NOON = Instant.parse("2026-03-01T12:00:00Z");
    private static final String COLUMNS = """
            card BIGINT, amount DOUBLE, ts TIMESTAMP, shop STRING, fee DECIMAL(2,1), day DATE, tags ARRAY<STRING>,
            parts MAP<STRING, INT>, place STRUCT<x: FLOAT, name: BINARY>, wait INTERVAL DAY TO SECOND""";

    @AutoClose
    private final Gyre gyre = Gyre.create();

    private final Input payments = gyre.input("payments", COLUMNS);
    private final AtomicInteger userCalls = new AtomicInteger();

    @ParameterizedTest
    @CsvSource({"inline, 1", "ring, 2"})
    void noSinkOrUserCodeSeesAMadeUpRowAndNoStateKeepsOne(String execution, int parallelism, @TempDir Path folder) {
        gyre.udf().register("doubled", (double amount) -> userCalls.incrementAndGet() * 0 + 2 * amount);
        gyre.udf()
                .register("loud", (String shop) -> userCalls.incrementAndGet() > 0 ? shop + "!" : "", DataType.STRING);
        gyre.sql("SELECT id AS card, 10D AS usual FROM range(5)").createOrReplaceTempView("profiles");
        List<String> seen = new CopyOnWriteArrayList<>();
        DataFrame scored = gyre.sql("""
                SELECT doubled(amount) + usual AS score, loud(shop) AS shop,
                       count(*) OVER (PARTITION BY card ORDER BY ts ROWS UNBOUNDED PRECEDING) AS n
                FROM payments WATERMARK ts DELAY OF INTERVAL 1 SECOND JOIN profiles USING (card)""");

        StreamingQuery query = warmed(scored.writeStream())
                .option("execution", execution)
                .option("parallelism", parallelism)
                .option("checkpointLocation", folder.toString())
                .foreach(row -> seen.add(row.toString()))
                .alsoTo(scored.writeStream().format("memory").queryName("kept"))
                .start();

        assertThat(userCalls).hasValue(0);
        assertThat(Thread.getAllStackTraces().keySet())
                .noneMatch(thread -> thread.getName().equals("gyre-warm-up-commit"));
        assertThat(gyre.streams().active()).containsExactly(query);
        Row answer = payment().call(Duration.ofSeconds(10)).row();
        assertThat(answer.toList()).containsExactly(16.0, "a!", 1L);
        query.processAllAvailable();
        assertThat(seen).hasSize(1);
        assertThat(gyre.table("kept").count()).isEqualTo(1);
    }

    @Test
    void aProcessorIsNotEvenMade() {
        DataFrame processed = payments.toDF()
                .groupBy("card")
                .processWithState(
                        () -> {
                            userCalls.incrementAndGet();
                            return (key, row, context) -> context.emitValues(userCalls.get());
                        },
                        TimeMode.NONE,
                        "made INT");

        warmed(processed.writeStream()).start();

        assertThat(payment().call(Duration.ofSeconds(10)).row().getInt(0)).isEqualTo(1);
    }

    @Test
    void rowsOfEveryTypeCanBeMadeUp() {
        try (TestDriver driver = TestDriver.of(payments.toDF())) {
            MadeUpValues values = new MadeUpValues(List.of(Literal.of("wanted")));
            Sender sender = payments.sender();
            for (int row = 0; row < 200; row++) {
                values.fill(sender, payments.schema(), row);
                sender.send();
            }
            assertThat(driver.output()).hasSize(200).anyMatch(row -> "wanted".equals(row.get(3)));
        }
    }

    @Test
    void aValueThatIsNoDurationIsRefused() {
        assertThatThrownBy(() -> payments.toDF()
                        .writeStream()
                        .format("memory")
                        .queryName("all")
                        .option("warmUp", "soon")
                        .start())
                .isInstanceOf(GyreException.class)
                .hasMessageContaining("warmUp");
    }

    private static DataStreamWriter warmed(DataStreamWriter writer) {
        return writer.trigger(Trigger.continuous("1 second")).option("warmUp", "120 milliseconds");
    }

    private Sender payment() {
        Sender sender = payments.sender();
        IntStream.range(0, payments.schema().size()).forEach(sender::setNull);
        return sender.setLong("card", 1)
                .setDouble("amount", 3)
                .setInstant("ts", NOON)
                .setString("shop", "a");
    }
}
