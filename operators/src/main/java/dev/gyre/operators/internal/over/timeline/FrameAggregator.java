package dev.gyre.operators.internal.over.timeline;

import dev.gyre.checkpoint.internal.memory.Words;
import dev.gyre.operators.internal.DataException;
import dev.gyre.operators.internal.aggregate.Accumulators;
import dev.gyre.operators.internal.aggregate.accumulator.Cell;
import dev.gyre.operators.internal.aggregate.accumulator.RowRun;
import dev.gyre.operators.internal.codegen.Template;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.FieldWriter;
import dev.gyre.operators.internal.row.SliceBuilder;
import dev.gyre.operators.internal.stateful.OperatorContext;
import java.lang.invoke.MethodHandles;
import org.agrona.BitUtil;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Computes a group of features over a range of the key's rows. It never deducts. A long range is put together as
 *
 * <pre>
 * (rows to the end of the first leaf) + ((summaries of whole nodes) + the last rows, one by one) + the current row
 * </pre>
 *
 * where the last rows start with the leaf that is {@link Cuts#LOOSE_ROWS} from the end. The middle term is remembered
 * for each key, so a row in order extends it by one, and it is only put together again when an end enters another leaf.
 *
 * <pre>
 * memo | bytes of the cell, or -1 if nothing follows: 8 | two fingers | the four ranks below | cell | padding |
 * </pre>
 */
public abstract class FrameAggregator {
    private static final Template<FrameAggregator> WRITER =
            new Template<>(MethodHandles.lookup(), FrameAggregator.class, FrameWriter.class);

    static final long NONE = -1;
    private static final int RANKS = Long.BYTES + 2 * Finger.BYTES;
    private static final int CELL = RANKS + 4 * Long.BYTES;

    private final int group;
    final FeatureGroup spec;
    final Accumulators accumulators;
    final int fixedBytes;
    final @Nullable DistinctCounter distinct;
    final Ranks ranks;
    final Tree tree;
    private final byte[] resultBytes;
    private final UnsafeBuffer resultBuffer;
    final Cell result = new Cell();
    private final Cell stored = new Cell();
    final Finger start = new Finger();
    final Finger end = new Finger();

    /** Holds the rows from {@code middleFrom} to {@code middleTo}, those from {@code looseFrom} added one by one. */
    final Cell middle = new Cell();

    long middleFrom = NONE;
    long middleTo;
    long looseFrom;

    /** The end of the leaf that starts at {@code looseFrom}, if that is known. */
    private long looseLeafTo;

    FrameAggregator(int group, Blueprint.Group compiled, @Nullable DistinctCounter distinct, Ranks ranks, Tree tree) {
        this.group = group;
        this.spec = compiled.spec();
        this.accumulators = compiled.accumulators();
        fixedBytes = accumulators.fixedBytes();
        resultBytes = new byte[fixedBytes];
        resultBuffer = new UnsafeBuffer(resultBytes);
        this.distinct = distinct;
        this.ranks = ranks;
        this.tree = tree;
        result.wrap(resultBuffer, 0, fixedBytes);
    }

    static FrameAggregator of(
            int group,
            Blueprint.Group compiled,
            @Nullable DistinctCounter distinct,
            Ranks ranks,
            Tree tree,
            OperatorContext context) {
        return context.own(WRITER, group, compiled, distinct, ranks, tree);
    }

    /** The number of features. */
    public int size() {
        return accumulators.size();
    }

    /** For finding where the frame starts. */
    public Finger startFinger() {
        return start;
    }

    /** For finding where the frame ends. */
    public Finger endFinger() {
        return end;
    }

    /**
     * Writes each feature's value over a range of ranks, which may be empty, and then one more row if that is given. No
     * answer changes by it, also if it throws.
     */
    public abstract void write(long from, long to, @Nullable BinaryRow last, FieldWriter out, int firstIndex);

    /** The same over rows that need no summaries. */
    public abstract void write(RowRun rows, FieldWriter out, int firstIndex);

    final void clearResult() {
        for (int at = 0; at < resultBytes.length; at += Long.BYTES) {
            Words.put(resultBytes, at, 0);
        }
        result.wrap(resultBuffer, 0, resultBytes.length);
    }

    final long startOfLooseRows(long to) {
        long rank = Math.max(to - Cuts.LOOSE_ROWS, tree.keptFrom);
        if (rank >= tree.headFrom) {
            return tree.headFrom;
        }
        if (middleFrom != NONE && rank >= looseFrom && rank < looseLeafTo) {
            return looseFrom;
        }
        Finger finger = ranks.spare();
        int rows = tree.leafOf(rank, finger).count();
        middleFrom = NONE;
        looseLeafTo = finger.start + rows;
        return finger.start;
    }

    void mergeSummary(Cell cell, Node branch, int index) {
        if (Branch.summary(branch.buffer, branch.offset(index), group, stored)) {
            accumulators.merge(cell, stored);
        }
    }

    boolean needsSummary(long rows, long firstTime, long lastTime) {
        return distinct == null && spec.canHold(rows, firstTime, lastTime);
    }

    /** Appends the summary of some entries of a node. */
    void appendSummary(SliceBuilder out, Node node, boolean branch, int from, int to) {
        clearResult();
        try {
            if (branch) {
                for (int index = from; index < to; index++) {
                    mergeSummary(result, node, index);
                }
            } else {
                accumulators.addRun(result, ranks.run(node, from, to));
            }
            Branch.appendSummary(out, result);
        } catch (DataException failure) {
            Branch.appendFailure(out, failure);
        }
    }

    /** A row is about to take a rank that another has. */
    void beforeInsert(long rank, BinaryRow row) {
        if (rank <= tree.headFrom) {
            forget();
        } else if (rank < middleTo) {
            middleFrom = NONE;
        }
        if (distinct != null) {
            distinct.beforeInsert(rank, row);
        }
    }

    /** The rows before this rank are about to be freed. */
    void beforeFreeing(long rank) {
        if (distinct != null) {
            distinct.passOver(rank, start, end);
        }
    }

    void forget() {
        start.clear();
        end.clear();
        middleFrom = NONE;
        looseLeafTo = 0;
    }

    /** Reads the key's memo, and gives the offset after it. */
    int readMemo(UnsafeBuffer in, int at) {
        int cellBytes = (int) in.getLong(at);
        if (cellBytes == NONE) {
            forget();
            return at + Long.BYTES;
        }
        start.read(in, at + Long.BYTES);
        end.read(in, at + Long.BYTES + Finger.BYTES);
        middleFrom = in.getLong(at + RANKS);
        middleTo = in.getLong(at + RANKS + Long.BYTES);
        looseFrom = in.getLong(at + RANKS + 2 * Long.BYTES);
        looseLeafTo = in.getLong(at + RANKS + 3 * Long.BYTES);
        middle.copy(stored.wrap(in, at + CELL, cellBytes));
        return at + CELL + BitUtil.align(cellBytes, Long.BYTES);
    }

    void writeMemo(SliceBuilder out) {
        if (middleFrom == NONE && !start.isSet() && !end.isSet()) {
            out.appendLong(NONE);
            return;
        }
        int cellBytes = middleFrom == NONE ? 0 : middle.length();
        out.appendLong(cellBytes);
        start.write(out);
        end.write(out);
        out.appendLong(middleFrom).appendLong(middleTo).appendLong(looseFrom).appendLong(looseLeafTo);
        out.append(middle.buffer(), middle.offset(), cellBytes).align();
    }
}
