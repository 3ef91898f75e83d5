package dev.gyre.checkpoint.internal.state;

import java.util.stream.IntStream;
import org.agrona.DirectBuffer;

/**
 * Puts each key in one of 128 groups, by a hash that is the same in every process. A partition owns a run of whole
 * groups. An instance belongs to one thread, and allocates nothing.
 */
public final class KeyGroups {
    public static final int COUNT = 128;

    private static final int BITS = 7;

    private final Key key = new Key(0);

    public int groupOf(long value) {
        return group(key.set(value));
    }

    public int groupOf(DirectBuffer buffer, int offset, int length) {
        return group(key.set(buffer, offset, length));
    }

    /** Which of so many partitions owns a group. */
    public static int partitionOf(int group, int partitions) {
        return group * partitions / COUNT;
    }

    /** Whether a partition of one division owns any group that a partition of another does. */
    public static boolean overlap(int partition, int partitions, int other, int others) {
        return IntStream.range(0, COUNT)
                .anyMatch(group -> partitionOf(group, partitions) == partition && partitionOf(group, others) == other);
    }

    private static int group(Key key) {
        return (int) (key.hash() >>> (Long.SIZE - BITS));
    }
}
