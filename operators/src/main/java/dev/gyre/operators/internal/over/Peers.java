package dev.gyre.operators.internal.over;

import dev.gyre.operators.internal.codegen.RowComparator;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.FieldWriter;
import java.util.function.LongFunction;

/** Walks a sorted partition, and knows which rows tie with the one at hand. All rankings follow from that. */
final class Peers {
    private final PartitionRows rows;
    private final LongFunction<BinaryRow> reader;
    private final RowComparator order;
    private long place;
    private long from;
    private long to;
    private long groups;

    Peers(PartitionRows rows, RowComparator order) {
        this.rows = rows;
        this.order = order;
        reader = rows.newReader();
    }

    /** Goes to the partition's first row, or to the one after the last. */
    void moveTo(long newPlace, BinaryRow row) {
        place = newPlace;
        if (place == 0) {
            to = 0;
            groups = 0;
        }
        if (place == to) {
            from = place;
            groups++;
            do {
                to++;
            } while (to < rows.size() && order.compare(row, reader.apply(to)) == 0);
        }
    }

    long place() {
        return place;
    }

    long from() {
        return from;
    }

    long to() {
        return to;
    }

    /** Writes a ranking of the row at hand. Only {@code ntile} has buckets. */
    void write(WindowFunction ranking, int buckets, FieldWriter out, int index) {
        switch (ranking) {
            case ROW_NUMBER -> out.setInt(index, Math.toIntExact(place + 1));
            case RANK -> out.setInt(index, Math.toIntExact(from + 1));
            case DENSE_RANK -> out.setInt(index, Math.toIntExact(groups));
            case PERCENT_RANK -> out.setDouble(index, from == 0 ? 0 : (double) from / (double) (rows.size() - 1));
            case CUME_DIST -> out.setDouble(index, (double) to / (double) rows.size());
            case NTILE -> out.setLong(index, bucket(buckets) + 1);
            case LAG, LEAD, NTH_VALUE -> throw new IllegalArgumentException(ranking + " is no ranking.");
        }
    }

    /** The first buckets take one more row each, until the remainder is used up. */
    private long bucket(int buckets) {
        long small = rows.size() / buckets;
        long largeBuckets = rows.size() % buckets;
        long inLarge = largeBuckets * (small + 1);
        return place < inLarge ? place / (small + 1) : largeBuckets + (place - inLarge) / small;
    }
}
