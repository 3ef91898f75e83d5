package dev.gyre.query.simulation;

import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A query of the simulation, and its answer worked out in plain Java. Each output is one line of text. */
enum Workload {
    /** The fraud query's shape. A line ends in the version of the static table that its row met. */
    LOOK_BACK("""
            SELECT concat_ws(' ', id, length(note), count(*) OVER recent, sum(amount) OVER recent, concat('v', version)) AS line
            FROM events WATERMARK ts DELAY OF INTERVAL 0 SECONDS LEFT JOIN cards USING (card)
            WINDOW recent AS (PARTITION BY card ORDER BY ts RANGE BETWEEN INTERVAL 20 SECONDS PRECEDING AND CURRENT ROW)""") {
        @Override
        List<String> answer(List<Event> events) {
            return events.stream()
                    .map(event -> event.id() + " " + event.note().length() + " "
                            + totals(events.stream()
                                    .filter(other -> other.card() == event.card()
                                            && other.id() <= event.id()
                                            && other.id() >= event.id() - 20)))
                    .toList();
        }
    },

    WINDOWS("""
            SELECT concat_ws(' ', unix_seconds(window.start), card, count(*), sum(amount)) AS line
            FROM events WATERMARK ts DELAY OF INTERVAL 0 SECONDS
            GROUP BY window(ts, '10 seconds'), card""") {
        @Override
        List<String> answer(List<Event> events) {
            long openWindow = events.get(events.size() - 1).id() / 10;
            Map<String, List<Event>> groups = new LinkedHashMap<>();
            events.stream()
                    .filter(event -> event.id() / 10 < openWindow)
                    .forEach(event -> groups.computeIfAbsent(
                                    event.id() / 10 * 10 + " " + event.card(), key -> new ArrayList<>())
                            .add(event));
            return groups.entrySet().stream()
                    .map(group -> group.getKey() + " " + totals(group.getValue().stream()))
                    .toList();
        }
    };

    static final String SCHEMA = "id BIGINT, card BIGINT, amount BIGINT, note STRING, ts TIMESTAMP";
    static final int CARDS = 5;

    /** A row. Ids rise, and are also the event time in seconds. */
    record Event(long id, long card, long amount, String note) {
        String json() {
            return "{\"id\":%d,\"card\":%d,\"amount\":%d,\"note\":\"%s\",\"ts\":\"%s\"}\n"
                    .formatted(id, card, amount, note, Instant.ofEpochSecond(id));
        }
    }

    final String sql;

    Workload(String sql) {
        this.sql = sql;
    }

    /** The output of an unbroken run over these rows, without the table's versions. */
    abstract List<String> answer(List<Event> events);

    private static String totals(Stream<Event> events) {
        long[] amounts = events.mapToLong(Event::amount).toArray();
        return amounts.length + " " + Arrays.stream(amounts).sum();
    }
}
