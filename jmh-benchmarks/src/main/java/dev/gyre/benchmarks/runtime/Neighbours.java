package dev.gyre.benchmarks.runtime;

import java.io.IOException;
import java.util.Map;
import java.util.concurrent.TimeUnit;

/** Shows the JIT what it would see in a service that runs many queries: several of each kind, each with generated classes of its own. */
final class Neighbours {
    private static final int OF_A_KIND = 3;
    private static final long NANOS = TimeUnit.MILLISECONDS.toNanos(300);

    private Neighbours() {}

    static void run() throws IOException {
        for (int neighbour = 0; neighbour < OF_A_KIND; neighbour++) {
            for (Scenario scenario : Scenario.values()) {
                try (Payments payments = new Payments(scenario, "BIGINT", Map.of())) {
                    payments.flood(NANOS);
                }
            }
        }
    }
}
