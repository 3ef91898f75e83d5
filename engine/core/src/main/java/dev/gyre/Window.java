package dev.gyre;

/** Starts the window of rows that {@link Column#over} takes. */
public final class Window {
    private Window() {}

    public static long unboundedPreceding() {
        return Long.MIN_VALUE;
    }

    public static long currentRow() {
        return 0;
    }

    public static long unboundedFollowing() {
        return Long.MAX_VALUE;
    }

    public static WindowSpec partitionBy(Column... columns) {
        return WindowSpec.ALL_ROWS.partitionBy(columns);
    }

    public static WindowSpec partitionBy(String column, String... more) {
        return WindowSpec.ALL_ROWS.partitionBy(column, more);
    }

    public static WindowSpec orderBy(Column... columns) {
        return WindowSpec.ALL_ROWS.orderBy(columns);
    }

    public static WindowSpec orderBy(String column, String... more) {
        return WindowSpec.ALL_ROWS.orderBy(column, more);
    }

    public static WindowSpec rowsBetween(long start, long end) {
        return WindowSpec.ALL_ROWS.rowsBetween(start, end);
    }

    public static WindowSpec rangeBetween(long start, long end) {
        return WindowSpec.ALL_ROWS.rangeBetween(start, end);
    }
}
