package dev.gyre.query.simulation;

import java.util.Arrays;
import java.util.SplittableRandom;

/** The bytes of one file: as readers see them, and as the platter holds them. */
final class SimulatedFile {
    private static final int SECTOR_BYTES = 512;

    /** A mapping writes here directly. It may be longer than the file. */
    byte[] cached;

    int length;
    private byte[] durable = {};

    SimulatedFile(byte[] content) {
        cached = content;
        length = content.length;
    }

    byte[] content() {
        return Arrays.copyOf(cached, length);
    }

    void write(int at, byte[] bytes, int offset, int count) {
        if (at + count > cached.length) {
            cached = Arrays.copyOf(cached, 2 * (at + count));
        }
        System.arraycopy(bytes, offset, cached, at, count);
        length = Math.max(length, at + count);
    }

    SimulatedFile sync() {
        durable = content();
        return this;
    }

    /** The system writes some dirty sectors back of its own accord, in no order. */
    void writeBack(SplittableRandom random) {
        durable = Arrays.copyOf(durable, random.nextInt(durable.length, length + 1));
        double share = new double[] {0, 0.3, 0.9, 1}[random.nextInt(4)];
        for (int at = 0; at < durable.length; at += SECTOR_BYTES) {
            if (random.nextDouble() < share) {
                System.arraycopy(cached, at, durable, at, Math.min(SECTOR_BYTES, durable.length - at));
            }
        }
    }

    /** What the next process finds. The system's cache outlives a process, and is still not durable. */
    SimulatedFile afterKill() {
        SimulatedFile copy = new SimulatedFile(content());
        copy.durable = durable.clone();
        return copy;
    }

    SimulatedFile afterPowerLoss(SplittableRandom random) {
        writeBack(random);
        return new SimulatedFile(durable.clone()).sync();
    }
}
