package dev.gyre.samples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class FraudDemoTest {
    @Test
    void flagsWhatPlainJavaFlags(@TempDir Path checkpoint) {
        ByteArrayOutputStream printed = new ByteArrayOutputStream();
        FraudDemo.run(checkpoint, 10_000, 90_000, new PrintStream(printed, true, UTF_8));

        Payments payments = new Payments(42);
        Map<Long, NavigableMap<Long, Double>> history = new HashMap<>();
        List<Long> flagged = new ArrayList<>();
        while (payments.id() < 100_000) {
            payments.next();
            NavigableMap<Long, Double> card = history.computeIfAbsent(payments.card(), key -> new TreeMap<>());
            card.put(payments.timeMillis(), payments.amount());
            Collection<Double> recent =
                    card.tailMap(payments.timeMillis() - 600_000).values();
            if (recent.size() > 5
                    && recent.stream().mapToDouble(Double::doubleValue).sum() > 1000) {
                flagged.add(payments.id());
            }
        }
        assertThat(flagged).hasSizeGreaterThanOrEqualTo(10);
        assertThat(printed.toString(UTF_8))
                .contains(
                        "ALERT payment " + flagged.get(0) + ":",
                        "10 planted bursts, " + flagged.size() + " alerts",
                        "throughput: ",
                        "p99.9 ");
    }
}
