package dev.gyre.operators.internal.aggregate;

import dev.gyre.operators.internal.Settings;
import dev.gyre.operators.internal.aggregate.accumulator.Accumulator;
import dev.gyre.operators.internal.aggregate.accumulator.Cell;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.FieldWriter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.ToIntFunction;

/**
 * The accumulators of several calls, side by side in one {@link Cell}. The subclass is generated, with a call site of
 * its own for each accumulator, so that the JIT inlines them all. An instance belongs to one thread.
 */
public abstract class Accumulators {
    private final Accumulator[] each;
    private final int[] offsets;

    protected Accumulators(Accumulator[] each) {
        this.each = each.clone();
        offsets = offsets(each);
    }

    /** Compiles the calls for rows in which {@code columnOf} finds each argument and filter that is needed. */
    public static Accumulators compile(
            List<AggregateCall> calls, ToIntFunction<Expression> columnOf, Settings settings) {
        Accumulator[] each = new Accumulator[calls.size()];
        List<String> guards = new ArrayList<>();
        for (int i = 0; i < each.length; i++) {
            Binding binding = new Binding(calls.get(i), columnOf, settings);
            each[i] = AggregateFunctions.accumulator(binding);
            guards.add(binding.guard());
        }
        return new AccumulatorsSource(each, guards).instantiate();
    }

    static int[] offsets(Accumulator[] each) {
        int[] offsets = new int[each.length + 1];
        for (int i = 0; i < each.length; i++) {
            offsets[i + 1] = offsets[i] + each[i].bytes();
        }
        return offsets;
    }

    /** The number of calls. */
    public final int size() {
        return each.length;
    }

    /** The size of a cell that has seen no row. */
    public final int fixedBytes() {
        return offsets[each.length];
    }

    /** Where one call's words start. */
    public final int offset(int call) {
        return offsets[call];
    }

    /** Whether a cell may outgrow its fixed bytes. */
    public final boolean grows() {
        return Arrays.stream(each).anyMatch(Accumulator::grows);
    }

    /** Whether every call can {@link #deduct}. */
    public final boolean deducts() {
        return Arrays.stream(each).allMatch(Accumulator::deducts);
    }

    /** Adds a row to every call or, if that throws a {@code DataException}, to none. */
    public abstract void add(Cell cell, BinaryRow row);

    /** Takes out a row that was added. */
    public abstract void deduct(Cell cell, BinaryRow row);

    /** Takes in the state of rows that came later, from another cell. */
    public abstract void merge(Cell cell, Cell later);

    /** Sets a field for each call, in order, from {@code firstIndex} on. */
    public abstract void write(Cell cell, FieldWriter out, int firstIndex);

    /** Takes in one call's state from a cell that another list of calls laid out. */
    public final void adopt(int call, Cell cell, Cell other, int otherOffset) {
        each[call].merge(cell, offsets[call], other, otherOffset);
    }
}
