package dev.gyre.operators.internal.aggregate.collect;

import dev.gyre.api.DataType;
import dev.gyre.api.DecimalType;
import dev.gyre.operators.internal.aggregate.accumulator.Accumulator;
import dev.gyre.operators.internal.aggregate.accumulator.Cell;
import dev.gyre.operators.internal.aggregate.accumulator.Part;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.FieldWriter;
import dev.gyre.operators.internal.row.Layout;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.Values;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.function.IntBinaryOperator;

/**
 * Percentiles from a {@link QuantileSummary}. New values wait until they number a quarter of the samples, so that a row
 * pays for only a few samples' worth of the pass that takes them in.
 *
 * <pre>
 * | number of values in the summary | its samples: {@link Part} | waiting doubles: {@link Part} |
 * </pre>
 */
public final class ApproximatePercentile implements Accumulator {
    private static final int SAMPLES = 8;
    private static final int WAITING = SAMPLES + Part.BYTES;
    private static final int LEAST_BATCH = 1024;

    private final int column;
    private final DataType type;
    private final Layout layout;
    private final Fractions fractions;
    private final QuantileSummary summary;
    private final QuantileSummary laterSummary;
    private final Places waiting = new Places();
    private final Fractions.Quantiles quantiles = this::writeQuantile;
    private final Slice view = new Slice();
    private Cell sorted = new Cell();
    private final IntBinaryOperator ascending = this::compare;

    /** The result has the given type. So has the column, except that decimals and floats come as doubles. */
    public ApproximatePercentile(int column, DataType type, Fractions fractions, long accuracy) {
        this.column = column;
        this.type = type;
        this.layout = type instanceof DecimalType ? Layout.DOUBLE : Layout.of(type);
        this.fractions = fractions;
        summary = new QuantileSummary(1.0 / (double) accuracy);
        laterSummary = new QuantileSummary(1.0 / (double) accuracy);
    }

    @Override
    public int bytes() {
        return WAITING + Part.BYTES;
    }

    @Override
    public boolean grows() {
        return true;
    }

    @Override
    public void add(Cell cell, int at, BinaryRow row) {
        boolean floating = layout == Layout.DOUBLE || layout == Layout.FLOAT;
        int to = Part.extend(cell, at + WAITING, Double.BYTES);
        cell.putDouble(to, floating ? row.getDouble(column) : (double) row.getLong(column));
        takeInIfDue(cell, at);
    }

    @Override
    public void merge(Cell cell, int at, Cell later, int laterAt) {
        if (later.getLong(laterAt) > 0) {
            summary.load(Part.view(cell, at + SAMPLES, view), cell.getLong(at));
            laterSummary.load(Part.view(later, laterAt + SAMPLES, view), later.getLong(laterAt));
            summary.merge(laterSummary);
            if (cell.getLong(at) > 0) {
                summary.compress();
            }
            store(cell, at);
        }
        Part.append(cell, at + WAITING, Part.view(later, laterAt + WAITING, view));
        takeInIfDue(cell, at);
    }

    private void takeInIfDue(Cell cell, int at) {
        int samples = Part.length(cell, at + SAMPLES) / QuantileSummary.SAMPLE_BYTES;
        if (Part.length(cell, at + WAITING) / Double.BYTES >= Math.max(LEAST_BATCH, samples / 4)) {
            summarize(cell, at);
            store(cell, at);
            Part.truncate(cell, at + WAITING, 0);
        }
    }

    private void summarize(Cell cell, int at) {
        waiting.clear();
        for (int value = Part.start(cell, at + WAITING); value < Part.end(cell, at + WAITING); value += Double.BYTES) {
            waiting.add(value);
        }
        sorted = cell;
        waiting.sort(ascending);
        summary.load(Part.view(cell, at + SAMPLES, view), cell.getLong(at));
        summary.insert(cell, waiting);
        summary.compress();
    }

    private int compare(int left, int right) {
        return Double.compare(sorted.getDouble(left), sorted.getDouble(right));
    }

    private void store(Cell cell, int at) {
        cell.putLong(at, summary.count());
        Part.set(cell, at + SAMPLES, summary.samples());
    }

    @Override
    public void write(Cell cell, int at, FieldWriter out, int index) {
        summarize(cell, at);
        fractions.write(summary.count() > 0, quantiles, out, index);
    }

    private void writeQuantile(double fraction, FieldWriter out, int index) {
        double value = summary.quantile(fraction);
        if (type instanceof DecimalType decimal) {
            // A double can round the largest values of a long decimal up to one digit too many.
            BigDecimal largest = BigDecimal.ONE
                    .movePointRight(decimal.precision())
                    .subtract(BigDecimal.ONE)
                    .movePointLeft(decimal.scale());
            BigDecimal rounded = BigDecimal.valueOf(value).setScale(decimal.scale(), RoundingMode.HALF_UP);
            Values.write(out, index, type, rounded.min(largest).max(largest.negate()));
        } else if (layout == Layout.DOUBLE) {
            out.setDouble(index, value);
        } else if (layout == Layout.FLOAT) {
            out.setFloat(index, (float) value);
        } else {
            out.setLong(index, (long) value);
        }
    }
}
