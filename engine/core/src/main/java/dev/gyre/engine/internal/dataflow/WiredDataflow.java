package dev.gyre.engine.internal.dataflow;

import dev.gyre.checkpoint.internal.state.StateSnapshot;
import dev.gyre.checkpoint.internal.state.StateStore;
import dev.gyre.engine.internal.planner.EventTimes;
import dev.gyre.operators.internal.Operator;
import dev.gyre.operators.internal.codegen.Template;
import dev.gyre.operators.internal.stateful.OperatorContext;
import dev.gyre.operators.internal.stateful.StatefulOperator;
import dev.gyre.operators.internal.stateless.FanOuts;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Calls a query's operators between rows, with Spark's timing. The watermark that batch N computes is applied at the
 * end of batch N + 1: it evicts there, and judges the rows from batch N + 2 on. If an operator evicts, batch N + 1
 * comes at once, without data.
 *
 * <p>Under the continuous trigger a row is a batch, and {@link #endRow} is its end and that of the batch without data.
 * It skips the operators that have nothing to do there, so a row that moves no watermark costs a few comparisons.
 */
public final class WiredDataflow implements Dataflow {
    private static final Template<BetweenRows> LINK =
            new Template<>(MethodHandles.lookup(), BetweenRows.class, OperatorLink.class);
    private static final Template<RowEnd> MOVE =
            new Template<>(MethodHandles.lookup(), RowEnd.class, WatermarkMove.class);

    private final Operator[] inputs;
    private final RowEnd rowEnd;
    private final Lookaheads lookaheads;
    private final @Nullable QuietRuns quietRuns;
    private final DrivenOperator[] operators;
    private final DrivenOperator[] perRow;
    private final StatefulOperator[] emittingAfterRow;
    private final QueryWatermark watermark;
    private final StaticSlots staticSlots;
    private final StateStore state;
    private final boolean continuous;
    private final boolean evicts;
    private boolean retired;

    /** Takes the operators in the order of the rows' way. */
    public WiredDataflow(
            List<Operator> inputs,
            Lookaheads lookaheads,
            @Nullable QuietRuns quietRuns,
            List<DrivenOperator> operators,
            QueryWatermark watermark,
            StaticSlots staticSlots,
            OperatorContext context,
            boolean continuous) {
        this.operators = operators.toArray(DrivenOperator[]::new);
        this.perRow = operators.stream()
                .filter(driven -> continuous && !driven.timing().perEpoch())
                .toArray(DrivenOperator[]::new);
        this.emittingAfterRow = Arrays.stream(perRow)
                .filter(driven -> driven.timing().emitsAtBatchEnd())
                .map(DrivenOperator::operator)
                .toArray(StatefulOperator[]::new);
        BetweenRows linked = link(perRow, context);
        this.inputs = inputs.stream()
                .map(input -> linked == null || emittingAfterRow.length == 0
                        ? input
                        : FanOuts.of(List.of(input, linked), context))
                .toArray(Operator[]::new);
        this.lookaheads = lookaheads;
        this.quietRuns = quietRuns;
        this.watermark = watermark;
        this.staticSlots = staticSlots;
        this.state = context.state();
        this.continuous = continuous;
        this.evicts = operators.stream().anyMatch(driven -> driven.timing().wantsEveryMove());
        this.rowEnd = context.own(MOVE, watermark, linked, evicts);
        for (DrivenOperator driven : operators) {
            driven.advanceTo(watermark.appliedMicros());
            driven.measureBatch();
        }
    }

    private static @Nullable BetweenRows link(DrivenOperator[] operators, OperatorContext context) {
        BetweenRows rest = null;
        for (int i = operators.length - 1; i >= 0; i--) {
            rest = context.own(LINK, operators[i], rest);
        }
        return rest;
    }

    @Override
    public Operator input(int stream) {
        return inputs[stream];
    }

    @Override
    public Partitions partitions(int stream) {
        return watermark.partitions(stream);
    }

    @Override
    public Lookaheads lookaheads() {
        return lookaheads;
    }

    @Override
    public @Nullable QuietRuns quietRuns() {
        return quietRuns;
    }

    @Override
    public void endRow() {
        rowEnd.run();
    }

    @Override
    public @Nullable RowEnd rowEnd() {
        return watermark.isDeclared() ? rowEnd : null;
    }

    private static void endBatch(DrivenOperator driven, boolean real) {
        if (real) {
            driven.operator().onBatchEnd();
        } else {
            driven.operator().onBetweenBatches();
        }
    }

    @Override
    public void onTick() {
        for (DrivenOperator driven : operators) {
            driven.operator().onTick();
            driven.measureState();
        }
        watermark.onTick();
        if (continuous) {
            for (StatefulOperator operator : emittingAfterRow) {
                operator.onBetweenBatches();
            }
            if (evicts) {
                rowEnd.run();
            } else {
                watermark.update();
            }
        }
    }

    @Override
    public void onResume() {
        watermark.onResume();
        onTick();
    }

    @Override
    public boolean needsTicks() {
        return watermark.followsClock()
                || Arrays.stream(operators).anyMatch(driven -> driven.timing().needsTicks());
    }

    @Override
    public void endBatch() {
        // An epoch must not count as a batch of its own, or which rows are late would depend on where it ends.
        long watermarkMicros = continuous ? watermark.appliedMicros() : watermark.apply();
        for (DrivenOperator driven : operators) {
            driven.advanceTo(watermarkMicros);
            endBatch(driven, !continuous);
            driven.measureBatch();
        }
        watermark.update();
        watermark.onBatchEnd();
    }

    @Override
    public boolean emitsPerEpoch() {
        return perRow.length < operators.length;
    }

    @Override
    public boolean needsAnotherBatch() {
        return !continuous
                && ((evicts && watermark.isPending())
                        || Arrays.stream(operators)
                                .anyMatch(driven -> driven.operator().needsAnotherBatch()));
    }

    @Override
    public void flushState() {
        watermark.flushState();
        for (DrivenOperator driven : operators) {
            driven.operator().flushState();
        }
    }

    @Override
    public List<StateSnapshot> snapshot() {
        return List.of(state.snapshot());
    }

    @Override
    public void swap(int staticSide, StaticTable table) {
        staticSlots.swap(staticSide, table);
    }

    @Override
    public int doWork() {
        int work = state.doWork();
        for (DrivenOperator driven : operators) {
            work += driven.operator().doWork();
        }
        return work;
    }

    @Override
    public long watermarkMicros() {
        return watermark.publishedMicros();
    }

    @Override
    public Optional<EventTimes> takeEventTimes() {
        return watermark.takeEventTimes();
    }

    @Override
    public int slowestStream() {
        return watermark.slowestStream();
    }

    @Override
    public List<OperatorProgress> progress() {
        List<OperatorProgress> counters = new ArrayList<>(operators.length);
        for (DrivenOperator driven : operators) {
            counters.add(driven.progress());
        }
        return counters;
    }

    /** Gives new parts of older operators the state that they have in a twin, which is first brought up to this watermark. */
    public void fillFrom(WiredDataflow twin) {
        for (int i = 0; i < operators.length; i++) {
            twin.operators[i].advanceTo(watermark.appliedMicros());
            twin.operators[i].operator().onBetweenBatches();
            if (operators[i].isToBeFilled()) {
                operators[i].operator().fillFrom(twin.operators[i].operator());
            }
        }
    }

    @Override
    public void retire() {
        if (!retired) {
            retired = true;
            for (DrivenOperator driven : operators) {
                driven.operator().close();
            }
        }
    }

    @Override
    public void close() {
        retire();
        staticSlots.close();
    }
}
