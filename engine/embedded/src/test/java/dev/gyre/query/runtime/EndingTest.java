package dev.gyre.query.runtime;

import static dev.gyre.query.runtime.Queries.PATIENCE;
import static dev.gyre.query.runtime.Queries.await;
import static dev.gyre.query.runtime.Queries.conditionOf;
import static dev.gyre.query.runtime.Queries.continuous;
import static dev.gyre.query.runtime.Queries.eventually;
import static dev.gyre.query.runtime.Queries.inBackground;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gyre.DataStreamWriter;
import dev.gyre.ForeachWriter;
import dev.gyre.Gyre;
import dev.gyre.Input;
import dev.gyre.Reply;
import dev.gyre.Sender;
import dev.gyre.StreamingQuery;
import dev.gyre.Trigger;
import dev.gyre.api.GyreException;
import dev.gyre.api.Row;
import dev.gyre.engine.internal.runtime.Query;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongUnaryOperator;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Users' code that blocks, throws or stops its query at an awkward moment: in a replay, in a batch, or at the end. */
class EndingTest {
    private final Gyre gyre = Gyre.create();
    private final Input numbers = gyre.input("numbers", "n BIGINT");
    private final Sender sender = numbers.sender();
    private final CountDownLatch entered = new CountDownLatch(1);
    private final CountDownLatch release = new CountDownLatch(1);

    @TempDir
    Path folder;

    @AfterEach
    void close() {
        release.countDown();
        gyre.close();
    }

    @Test
    void triggerOnceDoesNotBeginToStopWhileItsBatchRuns() throws IOException {
        Files.writeString(folder.resolve("a.json"), "{\"n\": 1}");
        StreamingQuery query = gyre.readStream()
                .schema("n BIGINT")
                .json(folder.toString())
                .union(numbers.toDF())
                .writeStream()
                .trigger(Trigger.once())
                .foreachBatch((rows, id) -> block())
                .start();
        await(entered);
        // A query that is stopping refuses rows, and gives its batch only a few seconds.
        assertThat(sender.setLong(0, 2).offer()).isTrue();
        release.countDown();
        assertThat(query.awaitTermination(PATIENCE)).isTrue();
    }

    @Test
    void aSinkMayStopItsQueryInAReplay() {
        leaveARowToReplay();
        DataStreamWriter stopping = durable("SELECT n FROM numbers", "ring")
                .foreach(row -> gyre.streams().active().forEach(StreamingQuery::stop));
        assertThat(conditionOf(stopping::start)).isEqualTo("QUERY_NOT_RUNNING");
    }

    @Test
    void stopReturnsWhenASinkBlocksInAReplay() {
        leaveARowToReplay();
        CompletableFuture<Void> start =
                inBackground(durable("SELECT n FROM numbers", "ring").foreach(row -> block())::start);
        await(entered);
        gyre.streams().active().forEach(StreamingQuery::stop);
        release.countDown();
        assertThatThrownBy(start::join).hasMessageContaining("QUERY_NOT_RUNNING");
    }

    @Test
    void anErrorInAReplayFreesTheCheckpoint() {
        leaveARowToReplay();
        gyre.udf().register("broken", (LongUnaryOperator) n -> {
            throw new AssertionError("broken");
        });
        assertThatThrownBy(durable("SELECT broken(n) FROM numbers", "ring")::start)
                .isInstanceOf(GyreException.class)
                .hasCauseInstanceOf(AssertionError.class);
        assertThat(replayed("SELECT n FROM numbers")).containsExactly(1L);
    }

    @Test
    void anErrorInClosingAWriterFreesTheCheckpoint() {
        StreamingQuery query = durable("SELECT n FROM numbers", "ring")
                .foreach(new ForeachWriter() {
                    @Override
                    public boolean open(long partitionId, long epochId) {
                        return true;
                    }

                    @Override
                    public void process(Row row) {
                        throw new IllegalStateException("first");
                    }

                    @Override
                    public void close(Throwable errorOrNull) {
                        throw new AssertionError("second");
                    }
                })
                .start();
        sender.setLong(0, 1).send();
        assertThatThrownBy(query::awaitTermination).hasMessageContaining("first");
        assertThat(replayed("SELECT n FROM numbers")).containsExactly(1L);
    }

    @Test
    void aRowWhoseFunctionWasInterruptedByTheEndIsTriedAgain() {
        gyre.udf().register("slow", (LongUnaryOperator) n -> {
            if (entered.getCount() > 0) {
                block();
            }
            return n;
        });
        StreamingQuery query = durable("SELECT slow(n) FROM numbers", "ring")
                .option("onError", "drop")
                .start();
        sender.setLong(0, 1).send();
        await(entered);
        ((Query) query).abandon();
        assertThat(replayed("SELECT slow(n) FROM numbers")).containsExactly(1L);
    }

    @Test
    void theEndOfOneRunDoesNotFailACallToTheNext() {
        StreamingQuery first = durable("SELECT * FROM numbers", "inline")
                .foreach(row -> block())
                .start();
        CompletableFuture<Void> call = inBackground(() -> sender.setLong(0, 1).call(PATIENCE));
        await(entered);
        ((Query) first).abandon();
        release.countDown();
        call.join();
        continuous(gyre, "SELECT * FROM numbers", "ring")
                .option("waitStrategy", "block")
                .start();
        for (long n = 2; n < 20; n++) {
            assertThat(sender.setLong(0, n).call(PATIENCE).row().getLong(0)).isEqualTo(n);
        }
    }

    @Test
    void inlineOffersAndCallsDoNotWaitForASinkThatIsStuck() {
        AtomicLong written = new AtomicLong();
        StreamingQuery query = gyre.sql("SELECT n, repeat('x', 200) FROM numbers")
                .writeStream()
                .trigger(Trigger.continuous("10 milliseconds"))
                .option("execution", "inline")
                .foreachBatch((rows, id) -> {
                    block();
                    written.addAndGet(rows.count());
                })
                .start();
        sender.setLong(0, 0).send();
        await(entered);
        AtomicLong accepted = new AtomicLong(1);
        eventually(() -> {
            while (sender.setLong(0, 1).offer()) {
                accepted.incrementAndGet();
            }
            return query.status().message().contains("bytes behind");
        });
        Reply.Status status = sender.setLong(0, 1).call(Duration.ofMillis(1)).status();
        assertThat(status).isIn(Reply.Status.NOT_ACCEPTED, Reply.Status.TIMED_OUT);
        release.countDown();
        query.processAllAvailable();
        assertThat(written).hasValue(accepted.get() + (status == Reply.Status.TIMED_OUT ? 1 : 0));
    }

    private void block() {
        entered.countDown();
        await(release);
    }

    private DataStreamWriter durable(String sql, String execution) {
        return continuous(gyre, sql, execution).option("checkpointLocation", folder.toString());
    }

    private void leaveARowToReplay() {
        StreamingQuery query = durable("SELECT n FROM numbers", "ring").start();
        sender.setLong(0, 1).send();
        ((Query) query).abandon();
    }

    private List<Long> replayed(String sql) {
        List<Long> rows = new ArrayList<>();
        durable(sql, "ring").foreach(row -> rows.add(row.getLong(0))).start().stop();
        return rows;
    }
}
