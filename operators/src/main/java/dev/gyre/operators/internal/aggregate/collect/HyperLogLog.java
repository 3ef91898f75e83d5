package dev.gyre.operators.internal.aggregate.collect;

import dev.gyre.operators.internal.aggregate.accumulator.Accumulator;
import dev.gyre.operators.internal.aggregate.accumulator.Cell;
import dev.gyre.operators.internal.aggregate.accumulator.Part;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.FieldWriter;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.SliceBuilder;
import java.util.Arrays;

/**
 * Estimates the number of different values from their 64-bit hashes. A hash's first bits choose a register, which keeps
 * the highest rank: the place of the first 1 among the other bits. Few registers are listed, and many fill an array.
 *
 * <pre>
 * | {@link Part} |   sparse: for each register in use, its number &lt;&lt; 8 | its rank, in 4 bytes
 *                  dense, when the length is the number of registers: a byte for each
 * </pre>
 *
 * With Spark's hashes and registers the estimate is Spark's, except in the range that Spark corrects by measured
 * tables. There it is Ertl's, from "New cardinality estimation algorithms for HyperLogLog sketches".
 */
public final class HyperLogLog implements Accumulator {
    public static final int MIN_BITS = 4;
    public static final int MAX_BITS = 24;

    /** From {@link #MIN_BITS} on, the count up to which Heule, Nunkesser and Hall found linear counting better. */
    private static final int[] LINEAR_UP_TO = {
        10, 20, 40, 80, 220, 400, 900, 1800, 3100, 6500, 11_500, 20_000, 50_000, 120_000, 350_000
    };

    private static final int MOST_SPARSE_BYTES = 256;

    private final int hashColumn;
    private final int bits;
    private final int registers;
    private final int[] histogram = new int[Long.SIZE + 1];
    private final SliceBuilder sparse = new SliceBuilder(MOST_SPARSE_BYTES);
    private final Slice view = new Slice();

    public HyperLogLog(int hashColumn, int bits) {
        this.hashColumn = hashColumn;
        this.bits = bits;
        registers = 1 << bits;
    }

    /** How many bits choose a register, for estimates with this relative standard deviation. */
    public static double bitsFor(double deviation) {
        return Math.ceil(2 * StrictMath.log(1.106 / deviation) / StrictMath.log(2));
    }

    @Override
    public int bytes() {
        return Part.BYTES;
    }

    @Override
    public boolean grows() {
        return true;
    }

    @Override
    public void add(Cell cell, int at, BinaryRow row) {
        long hash = row.getLong(hashColumn);
        int rank = Long.numberOfLeadingZeros((hash << bits) | (1L << (bits - 1))) + 1;
        raise(cell, at, (int) (hash >>> (Long.SIZE - bits)), rank);
    }

    @Override
    public void merge(Cell cell, int at, Cell later, int laterAt) {
        Slice theirs = Part.view(later, laterAt, view);
        if (theirs.length() < registers) {
            raiseAll(cell, at, theirs);
            return;
        }
        makeDense(cell, at);
        for (int register = 0; register < registers; register++) {
            raise(cell, at, register, theirs.byteAt(register));
        }
    }

    private void raiseAll(Cell cell, int at, Slice entries) {
        for (int i = 0; i < entries.length(); i += Integer.BYTES) {
            int entry = entries.buffer().getInt(entries.offset() + i);
            raise(cell, at, entry >>> Byte.SIZE, entry & 0xFF);
        }
    }

    private void raise(Cell cell, int at, int register, int rank) {
        if (Part.length(cell, at) < registers && !raiseSparse(cell, at, register, rank)) {
            makeDense(cell, at);
        }
        if (Part.length(cell, at) == registers) {
            int place = cell.offset() + Part.start(cell, at) + register;
            cell.buffer().putByte(place, (byte) Math.max(rank, cell.buffer().getByte(place)));
        }
    }

    /** Returns false if the register is new and the list is full. */
    private boolean raiseSparse(Cell cell, int at, int register, int rank) {
        int entry = (register << Byte.SIZE) | rank;
        for (int place = Part.start(cell, at); place < Part.end(cell, at); place += Integer.BYTES) {
            int held = cell.getInt(place);
            if (held >>> Byte.SIZE == register) {
                cell.putInt(place, Math.max(held, entry));
                return true;
            }
        }
        if (Part.length(cell, at) >= Math.min(MOST_SPARSE_BYTES, registers / 4)) {
            return false;
        }
        cell.putInt(Part.extend(cell, at, Integer.BYTES), entry);
        return true;
    }

    private void makeDense(Cell cell, int at) {
        if (Part.length(cell, at) < registers) {
            sparse.clear().append(cell.buffer(), cell.offset() + Part.start(cell, at), Part.length(cell, at));
            Part.truncate(cell, at, 0);
            Part.extendWithZeros(cell, at, registers);
            raiseAll(cell, at, sparse.slice());
        }
    }

    @Override
    public void write(Cell cell, int at, FieldWriter out, int index) {
        Slice state = Part.view(cell, at, view);
        Arrays.fill(histogram, 0);
        // A sparse entry's first byte is its rank.
        int stride = state.length() == registers ? 1 : Integer.BYTES;
        for (int i = 0; i < state.length(); i += stride) {
            histogram[state.byteAt(i)]++;
        }
        histogram[0] += registers - state.length() / stride;
        out.setLong(index, Math.round(estimate()));
    }

    private double estimate() {
        double size = registers;
        double used = 0;
        for (int rank = histogram.length - 1; rank > 0; rank--) {
            used = (used + histogram[rank]) / 2;
        }
        double raw = alpha() * size * size / (used + histogram[0]);
        if (histogram[0] > 0) {
            double linear = size * StrictMath.log(size / histogram[0]);
            if (bits - MIN_BITS < LINEAR_UP_TO.length ? linear <= LINEAR_UP_TO[bits - MIN_BITS] : raw <= 2.5 * size) {
                return linear;
            }
        }
        return raw >= 5 * size ? raw : alpha() * size * size / (used + size * sigma(histogram[0] / size));
    }

    private double alpha() {
        return switch (registers) {
            case 16 -> 0.673;
            case 32 -> 0.697;
            case 64 -> 0.709;
            default -> 0.7213 / (1 + 1.079 / registers);
        };
    }

    /** What the empty registers weigh, when they are this share of all: x + x² + 2x⁴ + 4x⁸ and so on. */
    private static double sigma(double share) {
        double sum = share;
        double power = share;
        for (double weight = 1; power > 0; weight *= 2) {
            power *= power;
            sum += power * weight;
        }
        return sum;
    }
}
