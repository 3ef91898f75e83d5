package dev.gyre.query.runtime;

import dev.gyre.DataFrame;
import dev.gyre.Gyre;
import dev.gyre.Input;
import dev.gyre.Sender;
import dev.gyre.StreamingQuery;
import dev.gyre.Trigger;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * A service for {@link KillTest} to kill. Its senders go on from what Gyre holds, and note each send that has returned
 * in a mapped file. Each output repeats its row's identity, so the sink shows the order in which rows were journalled.
 */
public final class KilledService {
    static final int CARDS = 500;
    static final int FRAME_ROWS = 4;

    private KilledService() {}

    /** Takes the folder, senders, interval, execution, durability, "exact" or "forgetful", and "run" or "finish". */
    public static void main(String[] args) throws IOException {
        Path folder = Path.of(args[0]);
        int senders = Integer.parseInt(args[1]);
        Gyre gyre = Gyre.create();
        Input payments = gyre.input("payments", "sender INT, n BIGINT, card BIGINT, note STRING, ts TIMESTAMP");
        DataFrame scored = gyre.sql("""
                SELECT sender, n, count(*) OVER card AS seen,
                       sum(n + length(note)) OVER (card ROWS BETWEEN %d PRECEDING AND CURRENT ROW) AS total
                FROM payments WATERMARK ts DELAY OF INTERVAL 1 SECOND
                WINDOW card AS (PARTITION BY card ORDER BY ts)""".formatted(FRAME_ROWS - 1));
        StreamingQuery query = scored.writeStream()
                .trigger(Trigger.continuous(args[2]))
                .option("execution", args[3])
                .option("durability", args[4])
                .option("checkpointLocation", folder.resolve("checkpoint").toString())
                .format("chronicle")
                .alsoTo(scored.writeStream()
                        .format("csv")
                        .option("header", false)
                        .option("path", folder.resolve("files").toString()))
                .start(folder.resolve("queue").toString());
        UnsafeBuffer returned = returned(folder, senders);
        for (int index = 0; index < senders; index++) {
            Sender sender = payments.sender("sender " + index);
            if (sender.lastSequence() < returned.getLong(index * Long.BYTES) && !args[5].equals("forgetful")) {
                throw new IllegalStateException("A row whose send had returned is lost.");
            }
            returned.putLong(index * Long.BYTES, sender.lastSequence());
            int own = index;
            if (!args[6].equals("finish")) {
                new Thread(() -> send(sender, own, returned)).start();
            }
        }
        System.out.println("live");
        if (args[6].equals("finish")) {
            gyre.close();
        }
        query.awaitTermination();
    }

    private static void send(Sender sender, int index, UnsafeBuffer returned) {
        for (long n = sender.lastSequence() + 1; ; n++) {
            sender.setInt(0, index)
                    .setLong(1, n)
                    .setLong(2, card(index, n))
                    .setString(3, "x".repeat(noteLength(n)))
                    .setEpochMillis(4, 1)
                    .send();
            returned.putLongOrdered(index * Long.BYTES, n);
        }
    }

    static long card(int sender, long n) {
        return (n * 31 + sender) % CARDS;
    }

    /** Some rows are too long for a slot. */
    static int noteLength(long n) {
        return n % 50 == 0 ? 700 : 3;
    }

    static UnsafeBuffer returned(Path folder, int senders) throws IOException {
        try (FileChannel file = FileChannel.open(
                folder.resolve("returned"),
                StandardOpenOption.CREATE,
                StandardOpenOption.READ,
                StandardOpenOption.WRITE)) {
            return new UnsafeBuffer(file.map(FileChannel.MapMode.READ_WRITE, 0, (long) senders * Long.BYTES));
        }
    }
}
