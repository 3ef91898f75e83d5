package dev.gyre.benchmarks.harness;

import java.io.DataInput;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** One card's trailing transactions: the keyed state of workload F. */
public final class CardHistory {
    public long[] times = new long[8];
    public double[] amounts = new double[8];
    public int size;

    /** Expires old entries, adds the transaction and returns its score. */
    public double score(long card, double amount, int category, long time) {
        int kept = 0;
        double sum = amount;
        for (int i = 0; i < size; i++) {
            if (times[i] > time - Workload.TRAILING_MS) {
                sum += amounts[i];
                times[kept] = times[i];
                amounts[kept++] = amounts[i];
            }
        }
        size = kept;
        add(time, amount);
        return Workload.score(card, amount, category, size, sum);
    }

    public void add(long time, double amount) {
        if (size == times.length) {
            times = Arrays.copyOf(times, size * 2);
            amounts = Arrays.copyOf(amounts, size * 2);
        }
        times[size] = time;
        amounts[size++] = amount;
    }

    public byte[] toBytes() {
        ByteBuffer bytes = ByteBuffer.allocate(4 + 16 * size).putInt(size);
        for (int i = 0; i < size; i++) {
            bytes.putLong(times[i]).putDouble(amounts[i]);
        }
        return bytes.array();
    }

    public static CardHistory fromBytes(byte[] array) {
        ByteBuffer bytes = ByteBuffer.wrap(array);
        CardHistory history = new CardHistory();
        for (int left = bytes.getInt(); left > 0; left--) {
            history.add(bytes.getLong(), bytes.getDouble());
        }
        return history;
    }

    public static CardHistory read(DataInput in) throws IOException {
        CardHistory history = new CardHistory();
        for (int left = in.readInt(); left > 0; left--) {
            history.add(in.readLong(), in.readDouble());
        }
        return history;
    }
}
