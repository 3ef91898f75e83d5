package dev.gyre.operators.internal.join;

import dev.gyre.checkpoint.internal.state.TimerQueue;
import dev.gyre.operators.internal.DataException;
import dev.gyre.operators.internal.Operator;
import dev.gyre.operators.internal.codegen.PairPredicate;
import dev.gyre.operators.internal.codegen.RowPredicate;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.stateful.OperatorContext;
import dev.gyre.operators.internal.stateful.ReleaseOrder;
import dev.gyre.operators.internal.stateful.RowGuard;
import dev.gyre.operators.internal.stateful.RowKey;
import dev.gyre.operators.internal.stateful.StatefulOperator;
import dev.gyre.operators.internal.stateful.TimeColumn;
import dev.gyre.operators.internal.stateless.PairOutput;
import java.util.List;
import org.agrona.collections.LongArrayList;

/**
 * Joins two streams. Each row is paired at once with the other side's waiting rows, and then waits itself until the
 * watermark shows that no partner can come. That is also when an outer join emits it, if none did.
 *
 * <p>Its first input takes the left rows.
 */
public final class StreamJoin implements StatefulOperator {
    private final Side left;
    private final Side right;
    private final PairPredicate residual;
    private final boolean semi;
    private final PairOutput output;
    private final ReleaseOrder order;

    /** The ids of the partners of the row at hand, newest first. */
    private final LongArrayList partners = new LongArrayList();

    private long watermarkMicros = Long.MIN_VALUE;

    /**
     * A join of streams.
     *
     * @param semi whether a left row is emitted alone and once, at its first partner
     * @param residual what equal keys and eligible rows leave of the condition
     * @param gap how the time of a right row can lie to that of its left partner
     */
    public record Spec(
            JoinSide left, JoinSide right, boolean semi, Expression residual, TimeGap gap, PairOutput.Shape shape) {}

    public StreamJoin(Spec spec, OperatorContext context, Operator next) {
        this.left = new Side("left", spec.left(), spec.gap(), context);
        this.right = new Side("right", spec.right(), spec.gap().reverse(), context);
        this.residual = context.compiler()
                .pairPredicate(spec.residual(), spec.left().schema().size())
                .create(context.rows());
        this.semi = spec.semi();
        this.order = context.releaseOrder();
        this.output = new PairOutput(spec.shape(), context, next);
    }

    @Override
    public void onRow(BinaryRow row) {
        join(row, left, right);
    }

    @Override
    public List<Operator> inputs() {
        return List.of(this, row -> join(row, right, left));
    }

    private void join(BinaryRow row, Side own, Side other) {
        if (own.lateTime.of(row) <= watermarkMicros) {
            own.guard.dropLate(row);
            return;
        }
        long timeMicros = own.time.of(row);
        boolean eligible;
        boolean hasKey;
        partners.clear();
        try {
            eligible = !(own.timing.bounded() && timeMicros == TimeColumn.NO_TIME) && own.eligible.test(row);
            hasKey = eligible && own.key.read(row);
            if (hasKey) {
                findPartners(row, timeMicros, own, other);
            }
        } catch (DataException error) {
            own.guard.reject(row, error);
            return;
        }
        boolean matched = !partners.isEmpty();
        if (semi && own == left && matched) {
            output.emitLeftAlone(row);
            return;
        }
        emitPartners(row, own, other);
        boolean owed = own.preserved && !matched;
        if (eligible && timeMicros > own.waiting.horizonMicros() && (hasKey || owed)) {
            long id = own.waiting.add(row, hasKey ? own.key : null, timeMicros, matched);
            if (owed) {
                own.unmatched.schedule(timeMicros, id);
            }
        } else if (owed) {
            emitAlone(row, own);
        }
    }

    /** Changes nothing, so that a condition that fails leaves no trace. */
    private void findPartners(BinaryRow row, long timeMicros, Side own, Side other) {
        WaitingRows waiting = other.waiting;
        long firstBucket = waiting.bucket(TimeColumn.plus(timeMicros, own.gap.leastMicros()));
        long lastBucket = waiting.bucket(TimeColumn.plus(timeMicros, own.gap.mostMicros()));
        for (long bucket = lastBucket; bucket >= firstBucket; bucket--) {
            for (long id = waiting.newest(own.key, bucket); waiting.select(id); id = waiting.previous()) {
                if (isPartner(row, own, waiting)) {
                    partners.addLong(id);
                    if (semi && own == left) {
                        return;
                    }
                }
            }
        }
    }

    private boolean isPartner(BinaryRow row, Side own, WaitingRows waiting) {
        if (waiting.timeMicros() <= waiting.horizonMicros() || (semi && own == right && waiting.isMatched())) {
            return false;
        }
        return own == left ? residual.test(row, waiting.row()) : residual.test(waiting.row(), row);
    }

    private void emitPartners(BinaryRow row, Side own, Side other) {
        WaitingRows waiting = other.waiting;
        for (int i = partners.size() - 1; i >= 0; i--) {
            waiting.select(partners.getLong(i));
            if ((semi || other.preserved) && !waiting.isMatched()) {
                waiting.markMatched();
            }
            if (semi) {
                output.emitLeftAlone(waiting.row());
            } else if (own == left) {
                output.emit(row, waiting.row());
            } else {
                output.emit(waiting.row(), row);
            }
        }
    }

    private void emitAlone(BinaryRow row, Side side) {
        if (side == left) {
            output.emitLeftAlone(row);
        } else {
            output.emitRightAlone(row);
        }
    }

    @Override
    public void onWatermark(long eventTimeMicros) {
        // The first call only restores the watermark. What narrower bounds have made due waits for the next.
        boolean restoring = watermarkMicros == Long.MIN_VALUE;
        watermarkMicros = eventTimeMicros;
        left.moveHorizon(eventTimeMicros);
        right.moveHorizon(eventTimeMicros);
        if (restoring) {
            left.waiting.lowerHorizon();
            right.waiting.lowerHorizon();
        } else {
            emitUnmatched();
            left.waiting.forgetExpired();
            right.waiting.forgetExpired();
        }
    }

    /** By time, then left before right, then as the rows came. */
    private void emitUnmatched() {
        while (left.isDue() || right.isDue()) {
            boolean leftFirst =
                    left.isDue() && (!right.isDue() || left.unmatched.nextTime() <= right.unmatched.nextTime());
            Side side = leftFirst ? left : right;
            side.unmatched.poll(side.waiting.horizonMicros());
            long id = side.unmatched.key().getLong(0);
            if (side.waiting.select(id) && !side.waiting.isMatched()) {
                order.set(side.unmatched.time(), leftFirst ? Long.MIN_VALUE + id : id);
                emitAlone(side.waiting.row(), side);
            }
        }
    }

    @Override
    public void flushState() {
        left.waiting.flush();
        right.waiting.flush();
    }

    @Override
    public long stateRows() {
        return left.waiting.count() + right.waiting.count();
    }

    @Override
    public long updatedRows() {
        return stateRows() + removedRows();
    }

    @Override
    public long removedRows() {
        return left.waiting.removed() + right.waiting.removed();
    }

    @Override
    public long stateBytes() {
        return left.waiting.bytes() + left.unmatched.bytes() + right.waiting.bytes() + right.unmatched.bytes();
    }

    /** A {@link JoinSide}, compiled and with its state. */
    private static final class Side {
        final JoinSide.Timing timing;
        final TimeGap gap;
        final boolean preserved;
        final TimeColumn lateTime;
        final TimeColumn time;
        final RowPredicate eligible;
        final RowKey key;
        final RowGuard guard;
        final WaitingRows waiting;

        /** The ids of the preserved rows that had no partner when they came, by time. */
        final TimerQueue unmatched;

        Side(String name, JoinSide side, TimeGap gap, OperatorContext context) {
            this.timing = side.timing();
            this.gap = gap;
            this.preserved = side.preserved();
            this.lateTime = new TimeColumn(side.schema(), timing.lateColumn());
            this.time = new TimeColumn(side.schema(), timing.timeColumn());
            this.eligible = context.compiler().predicate(side.eligible()).create(context.rows());
            this.key = RowKey.of(side.key(), context);
            this.guard = context.guard(side.schema());
            this.waiting = new WaitingRows(name, side.schema().size(), gap.bucketMicros(), key, context);
            this.unmatched = context.state()
                    .timers(context.tableName(name + "-unmatched"))
                    .withGroupInKey();
        }

        void moveHorizon(long watermarkMicros) {
            if (timing.expires()) {
                waiting.setHorizon(
                        Math.min(TimeColumn.NO_TIME - 1, TimeColumn.plus(watermarkMicros, timing.horizonMicros())));
            }
        }

        boolean isDue() {
            return unmatched.nextTime() <= waiting.horizonMicros();
        }
    }
}
