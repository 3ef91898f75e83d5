package dev.gyre.benchmarks.runtime;

/** The three kinds of query that Gyre is compared on, over {@link Payments}. */
public enum Scenario {
    STATELESS("SELECT id, card, amount * 1.25D FROM payments WHERE amount > 10"),

    /** The query of the README. */
    FRAUD("""
            SELECT id, amount > 5 * usual OR (count(*) OVER recent > 5 AND sum(amount) OVER recent > 1000) AS suspicious
            FROM payments WATERMARK ts DELAY OF INTERVAL 10 SECONDS LEFT JOIN profiles USING (card)
            WINDOW recent AS (PARTITION BY card ORDER BY ts RANGE BETWEEN INTERVAL 10 MINUTES PRECEDING AND CURRENT ROW)"""),

    WINDOWS("""
            SELECT window.end, card, count(*), sum(amount)
            FROM payments WATERMARK ts DELAY OF INTERVAL 10 SECONDS GROUP BY window(ts, '1 minute'), card""");

    private final String sql;

    Scenario(String sql) {
        this.sql = sql;
    }

    String sql() {
        return sql;
    }
}
