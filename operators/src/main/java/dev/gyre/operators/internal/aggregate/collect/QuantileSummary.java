package dev.gyre.operators.internal.aggregate.collect;

import dev.gyre.operators.internal.aggregate.accumulator.Cell;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.SliceBuilder;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * Greenwald and Khanna's summary of a sorted sequence, in scratch memory: some of its values, with bounds on their ranks.
 *
 * <pre>
 * sample | value: 8 | weight, the rise of the lowest possible rank since the last sample: 8 | slack, the highest possible rank less the lowest: 8 |
 * </pre>
 */
final class QuantileSummary {
    static final int SAMPLE_BYTES = 24;

    private static final int WEIGHT = 8;
    private static final int SLACK = 16;

    private final double error;
    private SliceBuilder samples = new SliceBuilder(Cell.MAX_BYTES);
    private SliceBuilder previous = new SliceBuilder(Cell.MAX_BYTES);
    private final Slice view = new Slice();
    private long count;

    /** A rank is off by at most this share of the values. */
    QuantileSummary(double error) {
        this.error = error;
    }

    void load(Slice stored, long values) {
        samples.clear().append(stored);
        count = values;
    }

    /** The samples, valid until the summary changes. */
    Slice samples() {
        return samples.slice();
    }

    long count() {
        return count;
    }

    /** Takes in doubles of a cell, in ascending order. */
    void insert(Cell cell, Places sorted) {
        Slice old = restart();
        int at = 0;
        for (int i = 0; i < sorted.size(); i++) {
            double value = cell.getDouble(sorted.get(i));
            for (; at < old.length() && Double.compare(value(old, at), value) <= 0; at += SAMPLE_BYTES) {
                copy(old, at, 0);
            }
            count++;
            boolean extreme = samples.length() == 0 || (at == old.length() && i == sorted.size() - 1);
            samples.appendLong(cell.getLong(sorted.get(i))).appendLong(1).appendLong(extreme ? 0 : (long) slack(count));
        }
        samples.append(view.wrap(old, at, old.length() - at));
    }

    void merge(QuantileSummary other) {
        Slice mine = restart();
        Slice theirs = other.samples();
        int left = 0;
        int right = 0;
        while (left < mine.length() || right < theirs.length()) {
            // Between two samples of the other side, a rank also has that side's uncertainty.
            if (right == theirs.length()
                    || (left < mine.length() && Double.compare(value(mine, left), value(theirs, right)) < 0)) {
                copy(mine, left, right > 0 && right < theirs.length() ? (long) slack(other.count) : 0);
                left += SAMPLE_BYTES;
            } else {
                copy(theirs, right, left > 0 && left < mine.length() ? (long) slack(count) : 0);
                right += SAMPLE_BYTES;
            }
        }
        count += other.count;
    }

    /** Folds each sample into the next one where the error allows it. The smallest and the largest value stay. */
    void compress() {
        if (samples.length() <= 2 * SAMPLE_BYTES) {
            return;
        }
        UnsafeBuffer buffer = samples.buffer();
        int kept = samples.length() - SAMPLE_BYTES;
        for (int at = kept - SAMPLE_BYTES; at >= 0; at -= SAMPLE_BYTES) {
            long weight = buffer.getLong(at + WEIGHT) + buffer.getLong(kept + WEIGHT);
            if (at > 0 && (double) (weight + buffer.getLong(kept + SLACK)) < slack(count)) {
                buffer.putLong(kept + WEIGHT, weight);
            } else {
                kept -= SAMPLE_BYTES;
                buffer.putBytes(kept, buffer, at, SAMPLE_BYTES);
            }
        }
        Slice old = restart();
        samples.append(view.wrap(old, kept, old.length() - kept));
    }

    double quantile(double fraction) {
        Slice all = samples();
        int last = all.length() - SAMPLE_BYTES;
        if (fraction <= error || fraction >= 1 - error) {
            return value(all, fraction <= error ? 0 : last);
        }
        long widest = 0;
        for (int at = 0; at <= last; at += SAMPLE_BYTES) {
            widest = Math.max(widest, all.longAt(at + WEIGHT) + all.longAt(at + SLACK));
        }
        long rank = (long) Math.ceil(fraction * (double) count);
        long lowest = 0;
        for (int at = 0; at < last; at += SAMPLE_BYTES) {
            lowest += all.longAt(at + WEIGHT);
            if (lowest + all.longAt(at + SLACK) - widest / 2 <= rank && rank <= lowest + widest / 2) {
                return value(all, at);
            }
        }
        return value(all, last);
    }

    private double slack(long values) {
        return 2 * error * (double) values;
    }

    /** Begins a new list of samples, and gives the old one. */
    private Slice restart() {
        SliceBuilder old = samples;
        samples = previous.clear();
        previous = old;
        return old.slice();
    }

    private void copy(Slice from, int at, long moreSlack) {
        samples.appendLong(from.longAt(at))
                .appendLong(from.longAt(at + WEIGHT))
                .appendLong(from.longAt(at + SLACK) + moreSlack);
    }

    private static double value(Slice samples, int at) {
        return Double.longBitsToDouble(samples.longAt(at));
    }
}
