package dev.gyre.benchmarks.runtime;

import dev.gyre.Input;
import dev.gyre.Sender;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * A query of the size that a card issuer runs: 50 features over four keys, with frames of up to 30 days, and 200 rules on
 * them. Its payments have 100,000 cards, 150,000 devices, 50,000 addresses and 5,000 merchants, of which a few get most.
 */
final class ProductionQuery {
    private static final int FEATURES = 50;
    private static final int RULES = 200;
    private static final List<String> KEYS = List.of("card", "device", "address", "merchant");
    private static final List<String> FRAMES = List.of("10 MINUTES", "1 HOUR", "1 DAY", "7 DAYS", "30 DAYS");
    private static final List<String> FUNCTIONS =
            List.of("count(*)", "sum(amount)", "avg(amount)", "max(amount)", "stddev(amount)");

    private static final int CARDS = 100_000;
    private static final int MERCHANTS = 5_000;

    private final String[] devices = names("device-", 150_000);
    private final String[] addresses = names("address-", 50_000);
    private final SplittableRandom random = new SplittableRandom(1);
    private final long gapMicros;
    private long id;

    /** So many payments take 30 days of event time. */
    ProductionQuery(int monthlyRows) {
        gapMicros = TimeUnit.DAYS.toMicros(30) / monthlyRows;
    }

    private static String[] names(String prefix, int count) {
        return IntStream.range(0, count).mapToObj(number -> prefix + number).toArray(String[]::new);
    }

    Sender start(RunningQuery running, Map<String, String> options) {
        Input payments = running.gyre()
                .input(
                        "payments",
                        "id BIGINT, card BIGINT, device STRING, address STRING, merchant BIGINT, amount DOUBLE, ts TIMESTAMP");
        running.start(running.gyre().sql(sql()), options);
        return payments.sender();
    }

    /** Sets the next payment. A card mostly keeps to its own device and address. */
    Sender next(Sender sender) {
        id++;
        int card = random.nextInt(CARDS);
        boolean away = random.nextInt(5) == 0;
        return sender.setLong(0, id)
                .setLong(1, card)
                .setString(2, devices[away ? random.nextInt(devices.length) : card])
                .setString(3, addresses[away ? random.nextInt(addresses.length) : card % addresses.length])
                .setLong(4, random.nextInt(1 + random.nextInt(MERCHANTS)))
                .setDouble(5, random.nextInt(100, 20_000) / 100.0)
                .setEpochMicros(6, Payments.START_MICROS + id * gapMicros);
    }

    static String sql() {
        return "SELECT id, %s AS score FROM (SELECT id, amount, %s FROM payments WATERMARK ts DELAY OF INTERVAL 10 SECONDS)"
                .formatted(
                        IntStream.range(0, RULES / 10)
                                .mapToObj(ProductionQuery::tenRules)
                                .collect(Collectors.joining(" + ")),
                        IntStream.range(0, FEATURES)
                                .mapToObj(ProductionQuery::feature)
                                .collect(Collectors.joining(", ")));
    }

    /** Each key gets 12 or 13 different features, over all frames. */
    private static String feature(int number) {
        int ofKey = number / KEYS.size();
        return "%s OVER (PARTITION BY %s ORDER BY ts RANGE BETWEEN INTERVAL %s PRECEDING AND CURRENT ROW) AS f%d"
                .formatted(
                        FUNCTIONS.get((ofKey + ofKey / FRAMES.size() + number % KEYS.size()) % FUNCTIONS.size()),
                        KEYS.get(number % KEYS.size()),
                        FRAMES.get(ofKey % FRAMES.size()),
                        number);
    }

    private static String tenRules(int group) {
        return IntStream.range(10 * group, 10 * group + 10)
                .mapToObj(rule -> "CASE WHEN f%d > %d AND f%d < amount * %d THEN %d ELSE 0 END"
                        .formatted(rule % FEATURES, 1 + rule, (7 * rule + 3) % FEATURES, 1 + rule % 9, 1 + rule % 5))
                .collect(Collectors.joining(" + ", "(", ")"));
    }
}
