package dev.gyre.cli.format;

import static java.util.stream.Collectors.joining;

import dev.gyre.DataFrame;
import dev.gyre.StreamingQuery;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;

/** JSON files of which the query reads only some columns, and after a change fewer. The journal's checksums are of rows without the others. */
final class NarrowStory extends Story {
    private final AtomicLong lastId = new AtomicLong();
    private StreamingQuery query;

    NarrowStory(Path folder) {
        super(folder);
    }

    @Override
    void firstHalf() throws Exception {
        deliver("in/.keep", 0, "");
        DataFrame events = events();
        start(events.selectExpr("id", "kind AS label"));
        read(1, 0, 100);
        query.replace(withoutKind(events));
        read(2, 100, 4500);
        Thread.sleep(500); // Lets the journal take that file, so that the next stays in the ring.
        read(3, 4500, 4600);
    }

    @Override
    void recover() {
        start(withoutKind(events()));
    }

    private DataFrame events() {
        return gyre.readStream().schema("id BIGINT, kind STRING, note STRING").json(uri("in"));
    }

    private static DataFrame withoutKind(DataFrame events) {
        return events.selectExpr("id", "CAST(id % 7 AS STRING) AS label");
    }

    private void start(DataFrame rows) {
        query = rows.writeStream()
                .foreach(row -> lastId.set(row.getLong(0)))
                .trigger(ON_DEMAND)
                .option("checkpointLocation", checkpoint())
                .alsoTo(toJson(rows.where("id % 50 = 0"), "out"))
                .start();
    }

    @Override
    Map<String, List<String>> secondHalf() throws Exception {
        read(4, 4600, 4700);
        query.stop();
        return Map.of("out", lines("out"));
    }

    private void read(int file, int from, int to) throws Exception {
        deliver(
                "in/" + file + ".json",
                file,
                IntStream.range(from, to)
                        .mapToObj("{\"id\":%d,\"kind\":\"sale\",\"note\":\"unread\"}\n"::formatted)
                        .collect(joining()));
        await(() -> lastId.get() == to - 1);
    }
}
