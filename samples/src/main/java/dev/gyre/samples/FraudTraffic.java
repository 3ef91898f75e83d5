package dev.gyre.samples;

import dev.gyre.Gyre;
import dev.gyre.Input;
import dev.gyre.Sender;
import dev.gyre.StreamingQuery;
import dev.gyre.Trigger;
import dev.gyre.api.GyreException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** The fraud rule under traffic that rises and falls, timed by the wall clock: something to watch on the monitoring page. */
public final class FraudTraffic implements AutoCloseable {
    private static final int PAYMENTS_PER_TICK = 20;
    private static final long TICK_NANOS = TimeUnit.MILLISECONDS.toNanos(5);
    private static final double WAVE_MILLIS = 30_000;
    private static final int LATE_EVERY = 2_000;
    private static final long LATE_MILLIS = 30_000;

    private final Path checkpoint;
    private @Nullable StreamingQuery query;

    public FraudTraffic() {
        try {
            checkpoint = Files.createTempDirectory("gyre-demo");
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Payments arrive until the query is stopped. */
    public StreamingQuery start(Gyre gyre) {
        Input input = FraudDemo.declareTables(gyre);
        StreamingQuery started = gyre.sql(FraudDemo.RULE)
                .writeStream()
                .queryName("fraud")
                .trigger(Trigger.continuous("1 second"))
                .option("checkpointLocation", checkpoint.toString())
                .start();
        query = started;
        Thread shoppers = new Thread(() -> pay(input.sender(), started), "shoppers");
        shoppers.setDaemon(true);
        shoppers.start();
        return started;
    }

    private static void pay(Sender sender, StreamingQuery query) {
        Payments payments = new Payments(42);
        try {
            while (query.isActive()) {
                long now = System.currentTimeMillis();
                double wave = 1 + 0.6 * Math.sin(2 * Math.PI * now / WAVE_MILLIS);
                for (int i = 0; i < PAYMENTS_PER_TICK * wave; i++) {
                    payments.next();
                    sender.setLong(0, payments.id())
                            .setLong(1, payments.card())
                            .setDouble(2, payments.amount())
                            .setEpochMillis(3, payments.id() % LATE_EVERY == 0 ? now - LATE_MILLIS : now)
                            .send();
                }
                LockSupport.parkNanos(TICK_NANOS);
            }
        } catch (GyreException refused) {
            // The query is ending, and reports its own failure if it had one.
            query.stop();
        }
    }

    /** Stops the query, and deletes its checkpoint. */
    @Override
    public void close() throws IOException {
        if (query != null) {
            query.stop();
        }
        new TemporaryFolder(checkpoint).close();
    }
}
