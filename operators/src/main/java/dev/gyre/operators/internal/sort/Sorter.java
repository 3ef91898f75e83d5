package dev.gyre.operators.internal.sort;

import dev.gyre.api.StructType;
import dev.gyre.operators.internal.DataException;
import dev.gyre.operators.internal.Limit;
import dev.gyre.operators.internal.Operator;
import dev.gyre.operators.internal.codegen.Projection;
import dev.gyre.operators.internal.codegen.RowComparator;
import dev.gyre.operators.internal.expression.ColumnRef;
import dev.gyre.operators.internal.expression.SortKey;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.SliceBuilder;
import dev.gyre.operators.internal.stateful.OperatorContext;
import dev.gyre.operators.internal.stateful.RowGuard;
import dev.gyre.operators.internal.stateful.StatefulOperator;
import java.util.Arrays;
import java.util.List;
import java.util.function.IntBinaryOperator;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Emits each batch's rows in order, ties as they came. Rows gather in a buffer of bounded size; each time it fills, it
 * is sorted and becomes a run in the state store. Nothing is held from one batch to the next.
 */
public final class Sorter implements StatefulOperator {
    private static final long LARGEST_BUFFER_BYTES = 8 << 20;
    private static final int INITIAL_ROWS = 64;

    private final Projection keys;
    private final RowComparator comparator;
    private final IntBinaryOperator order = this::compare;
    private final long limit;
    private final long bufferBytes;
    private final SortEntry first;
    private final SortEntry second;
    private final SortedRuns runs;
    private final RowGuard guard;
    private final Operator next;
    private final SliceBuilder entries = new SliceBuilder(Integer.MAX_VALUE);
    private int[] offsets = new int[INITIAL_ROWS];
    private int[] scratch = new int[INITIAL_ROWS];
    private int size;

    /** The key that a row must come before to be within the limit, once a run has filled the limit. */
    private @Nullable BinaryRow cutoff;

    /** What to sort by, and how many of the first rows are wanted. */
    public record Spec(StructType schema, List<SortKey> keys, long limit) {}

    public Sorter(Spec spec, OperatorContext context, Operator next) {
        List<SortKey> sortKeys = spec.keys();
        List<SortKey> computed = IntStream.range(0, sortKeys.size())
                .mapToObj(i -> sortKeys.get(i).map(key -> new ColumnRef(i, key.sql(), key.type(), key.nullable())))
                .toList();
        Supplier<SortEntry> views =
                () -> new SortEntry(sortKeys.size(), spec.schema().size());
        this.keys = context.compiler()
                .projection(sortKeys.stream().map(SortKey::expression).toList())
                .create(context.rows());
        this.comparator = context.compiler().comparator(computed).create(context.rows());
        this.limit = spec.limit();
        this.bufferBytes = Math.min(LARGEST_BUFFER_BYTES, context.settings().limit(Limit.STATE_MEMORY_BYTES) / 4);
        this.first = views.get();
        this.second = views.get();
        this.runs = new SortedRuns(context.state().table(context.tableName("runs")), comparator, views);
        this.guard = context.guard(spec.schema());
        this.next = next;
    }

    @Override
    public void onRow(BinaryRow row) {
        BinaryRow key;
        try {
            key = keys.apply(row);
        } catch (DataException error) {
            guard.reject(row, error);
            return;
        }
        if (cutoff != null && comparator.compare(key, cutoff) >= 0) {
            return;
        }
        if (size == offsets.length) {
            offsets = Arrays.copyOf(offsets, 2 * size);
            scratch = new int[2 * size];
        }
        offsets[size++] = SortEntry.append(entries, key, row);
        if (entries.length() >= bufferBytes) {
            storeRun();
        }
    }

    @Override
    public void onBatchEnd() {
        if (runs.isEmpty()) {
            int wanted = sortBuffer();
            for (int i = 0; i < wanted; i++) {
                next.onRow(first.row(entries.buffer(), offsets[i]));
            }
            clearBuffer();
        } else {
            storeRun();
            runs.merge(limit, next);
        }
        cutoff = null;
    }

    private void storeRun() {
        int wanted = sortBuffer();
        for (int i = 0; i < wanted; i++) {
            runs.add(entries.buffer(), offsets[i]);
        }
        runs.endRun();
        if (wanted == limit && wanted > 0) {
            cutoff = first.key(entries.buffer(), offsets[wanted - 1]).copy();
        }
        clearBuffer();
    }

    /** Returns how many of the buffer's rows are within the limit. */
    private int sortBuffer() {
        IndexSort.sort(offsets, scratch, size, order);
        return (int) Math.min(size, limit);
    }

    private void clearBuffer() {
        entries.clear();
        size = 0;
    }

    private int compare(int firstOffset, int secondOffset) {
        return comparator.compare(first.key(entries.buffer(), firstOffset), second.key(entries.buffer(), secondOffset));
    }

    @Override
    public long stateRows() {
        return size;
    }

    @Override
    public long stateBytes() {
        return entries.length();
    }
}
