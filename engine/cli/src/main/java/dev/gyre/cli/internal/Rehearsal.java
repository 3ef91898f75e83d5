package dev.gyre.cli.internal;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.agrona.IoUtil;

/** Runs typical commands on a few rows, so that the launcher can archive the classes that they load. */
public final class Rehearsal {
    private Rehearsal() {}

    public static void main(String[] arguments) throws IOException {
        Path folder = Files.createTempDirectory("gyre-rehearsal");
        try {
            commands(folder).forEach(GyreCommand::execute);
        } finally {
            IoUtil.delete(folder.toFile(), true);
        }
        System.exit(0);
    }

    /** Writes the files that the commands read. */
    static List<String[]> commands(Path folder) throws IOException {
        Path payments =
                Files.writeString(folder.resolve("payments.csv"), "card,amount,ts\n1,2.50,2025-03-04 10:00:00\n");
        Path cards = Files.writeString(folder.resolve("cards.json"), "{\"card\": 1, \"name\": \"Ana\"}\n");
        String table =
                "CREATE TABLE payments (card BIGINT, amount DECIMAL(9,2), ts TIMESTAMP) USING csv OPTIONS (path '%s');"
                        .formatted(payments);
        String query = """
                SELECT upper(name), count(*) AS n, round(sum(amount) / 2, 1), max(ts)
                FROM payments JOIN json.`%s` USING (card) WHERE amount > 1 AND name LIKE 'A%%'
                GROUP BY 1 ORDER BY n DESC LIMIT 5;
                SELECT *, CASE WHEN card IN (1, 2) THEN CAST(amount AS DOUBLE) END FROM csv.`%s`""".formatted(cards, payments);
        Path job = Files.writeString(folder.resolve("job.sql"), table + """
                CREATE STREAMING TABLE recent USING json OPTIONS (path '%s') AS
                SELECT card, sum(amount) OVER (PARTITION BY card ORDER BY ts RANGE INTERVAL 1 MINUTE PRECEDING) AS total
                FROM STREAM payments WATERMARK ts DELAY OF INTERVAL 1 SECOND""".formatted(folder.resolve("out")));
        return List.of(
                new String[] {"sql", table + query},
                new String[] {"sql", "--format", "json", table + query},
                new String[] {
                    "run",
                    job.toString(),
                    "--drain",
                    "--checkpoint",
                    folder.resolve("state").toString()
                });
    }
}
