package dev.gyre.benchmarks.harness;

/** The seeded input, and the arithmetic that all peers share. Each field is a function of the id. */
public enum Workload {
    /** Stateless: filter and arithmetic projection. */
    S,
    /** Fraud: profile lookup, trailing count and sum per card, linear score. */
    F,
    /** Count and sum per card in tumbling event-time windows. */
    W;

    public static final int CARDS = 100_000;
    public static final int TRAILING_MS = 600_000;
    public static final int WINDOW_MS = 60_000;
    /** Event time of record 0, on a window boundary. Record {@code id} has time {@code EPOCH + id}. */
    public static final long EPOCH = 1_700_000_040_000L;

    public static final int DROPPED_CATEGORY = 7;

    private static final double[] USUAL_AMOUNT = new double[CARDS];
    private static final double[] RISK = new double[CARDS];

    static {
        for (int card = 0; card < CARDS; card++) {
            long bits = mix(~card);
            USUAL_AMOUNT[card] = bits & 255;
            RISK[card] = (bits >>> 8 & 255) / 256.0;
        }
    }

    /** The SplitMix64 output function. */
    public static long mix(long x) {
        x = (x + 42) * 0x9E3779B97F4A7C15L;
        x = (x ^ x >>> 30) * 0xBF58476D1CE4E5B9L;
        x = (x ^ x >>> 27) * 0x94D049BB133111EBL;
        return x ^ x >>> 31;
    }

    /** Generates records {@code from} to {@code to}. Amounts are quarters, so sums are exact. */
    static void generate(long from, long to, Receiver receiver) {
        for (long id = from; id < to; id++) {
            long bits = mix(id);
            long card = ((bits >>> 32) * CARDS) >>> 32;
            receiver.send(id, card, (bits & 2047) * 0.25, (int) (bits >>> 11 & 15), EPOCH + id);
        }
    }

    public static double usualAmount(int card) {
        return USUAL_AMOUNT[card];
    }

    public static double risk(int card) {
        return RISK[card];
    }

    public static boolean keep(double amount, int category) {
        return amount > 10 && category != DROPPED_CATEGORY;
    }

    public static double project(double amount, int category) {
        return amount * 1.25 + category;
    }

    public static double score(long card, double amount, int category, int count, double sum) {
        double unusual = amount - USUAL_AMOUNT[(int) card];
        return 0.01 * unusual + 0.3 * count + 0.002 * sum + 0.05 * category + RISK[(int) card];
    }
}
