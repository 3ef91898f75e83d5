package dev.gyre.query.streaming;

import dev.gyre.DataFrame;
import dev.gyre.Gyre;
import dev.gyre.TestDriver;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

/** A generated row. Times are whole seconds from few values, so that ties and rows at the watermark are common. */
record Event(int id, Integer key, Long second) {
    static final Instant START = Instant.parse("2020-01-01T00:00:00Z");

    /** Rows that drift forward in time, out of order and with some nulls. */
    static List<Event> batch(Random random, int firstId, long nowSecond) {
        return IntStream.range(firstId, firstId + 1 + random.nextInt(6))
                .mapToObj(id -> new Event(
                        id,
                        random.nextInt(8) == 0 ? null : random.nextInt(3),
                        random.nextInt(12) == 0 ? null : nowSecond - random.nextInt(12)))
                .toList();
    }

    /** Declares an input of events with a watermark. The key has the given type, to try each kind of key. */
    static DataFrame input(Gyre gyre, String name, String keyType, long delaySeconds) {
        gyre.input(name + "_input", "id INT, key INT, ts TIMESTAMP");
        gyre.sql("SELECT id, CAST(key AS %s) AS key, ts FROM %s_input".formatted(keyType, name))
                .withWatermark("ts", delaySeconds + " seconds")
                .createOrReplaceTempView(name);
        return gyre.table(name);
    }

    void sendTo(TestDriver driver, String name) {
        driver.send(name + "_input", id, key, second == null ? null : START.plusSeconds(second));
    }

    boolean isAtOrBefore(long watermarkSecond) {
        return second != null && second <= watermarkSecond;
    }
}
