package dev.gyre.samples;

import java.time.Instant;
import java.util.SplittableRandom;

/** Makes up card payments, a hundred a second, and now and then a stolen card's burst of six large ones. */
final class Payments {
    static final int CARDS = 100_000;

    private static final long START_MILLIS =
            Instant.parse("2025-03-03T00:00:00Z").toEpochMilli();
    private static final int GAP_MILLIS = 10;
    private static final int PAYMENTS_PER_BURST = 10_000;
    private static final int BURST_PAYMENTS = 6;
    private static final int BURST_SPACING = 500;

    private final SplittableRandom random;
    private long id;
    private long card;
    private double amount;
    private long stolenCard;
    private long bursts;

    Payments(long seed) {
        random = new SplittableRandom(seed);
    }

    void next() {
        long place = id++ % PAYMENTS_PER_BURST;
        if (place == 0) {
            stolenCard = random.nextInt(CARDS);
            bursts++;
        }
        boolean stolen = place % BURST_SPACING == 0 && place < BURST_PAYMENTS * BURST_SPACING;
        card = stolen ? stolenCard : random.nextInt(CARDS);
        amount = (stolen ? random.nextInt(18_000, 40_000) : random.nextInt(100, 9_000)) / 100.0;
    }

    /** Counts from 1. */
    long id() {
        return id;
    }

    long card() {
        return card;
    }

    double amount() {
        return amount;
    }

    long timeMillis() {
        return START_MILLIS + id * GAP_MILLIS;
    }

    long bursts() {
        return bursts;
    }
}
