package dev.gyre.operators.internal.over;

import static java.util.Objects.requireNonNull;

import dev.gyre.api.StructType;
import dev.gyre.operators.internal.DataException;
import dev.gyre.operators.internal.Operator;
import dev.gyre.operators.internal.codegen.PairProjection;
import dev.gyre.operators.internal.codegen.Projection;
import dev.gyre.operators.internal.codegen.Template;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.over.timeline.FeatureGroup;
import dev.gyre.operators.internal.over.timeline.Ranks;
import dev.gyre.operators.internal.over.timeline.Retention;
import dev.gyre.operators.internal.over.timeline.ShortHead;
import dev.gyre.operators.internal.over.timeline.Timeline;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.RowWriter;
import dev.gyre.operators.internal.stateful.KeyedLookup;
import dev.gyre.operators.internal.stateful.OperatorContext;
import dev.gyre.operators.internal.stateful.RowGuard;
import dev.gyre.operators.internal.stateful.StatefulOperator;
import dev.gyre.operators.internal.stateful.TimeColumn;
import java.lang.invoke.MethodHandles;
import java.util.List;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Answers each row at once from the rows of its key that have arrived, and then adds it to them. The answer is complete
 * before anything is stored, so a row that fails leaves no trace.
 */
public final class StreamingOver implements StatefulOperator {
    private static final long NEVER = Long.MAX_VALUE;
    private static final Template<Frames> FRAME = new Template<>(MethodHandles.lookup(), Frames.class, FrameLink.class);

    private final TimeOrder order;
    private final int timeColumn;
    private final StreamFrame[] frames;
    private final Timeline timeline;
    /** Null unless every frame is a bounded range of time. */
    private final @Nullable ShortHead shortHead;

    private final KeyedLookup lookup;
    private final Ranks ranks;
    private final Retention retention;
    private final long keyLifeMicros;
    private final RowGuard guard;
    private final Projection columns;
    private final @Nullable Frames linked;
    private final RowWriter results;
    private final PairProjection output;
    private final Operator next;
    private long watermarkMicros = Long.MIN_VALUE;

    /** The watermark as an ordering value. */
    private long watermark = Long.MIN_VALUE;

    private long takenRows;

    // Where the row at hand belongs.
    private boolean inPlace;
    private long time;
    private long rank;
    private int ties;

    /**
     * What a stream's windows need besides their calls, none of which looks ahead.
     *
     * @param watermarked whether {@link #onWatermark} will be called
     * @param stateTtlMicros how long a key outlives its newest row if a frame does not expire, or the largest long
     * @param callNames name each call in the same way for every version of the query
     * @param valueNames do so for expressions over the input
     */
    public record Spec(
            OverSpec over,
            TimeOrder order,
            boolean watermarked,
            long stateTtlMicros,
            Function<WindowCall, String> callNames,
            Function<Expression, String> valueNames) {}

    public StreamingOver(Spec spec, OperatorContext context, Operator next) {
        StructType schema = spec.over().input();
        FeaturePlan plan = context.compiler()
                .once(() -> new FeaturePlan(spec.over(), schema.size(), spec.callNames(), false, context.settings()));

        order = spec.order();
        timeColumn = order.column().index();
        frames = plan.groups().stream()
                .map(group -> new StreamFrame(group.frame(), order, context.settings()))
                .toArray(StreamFrame[]::new);
        List<FeatureGroup> groups = IntStream.range(0, frames.length)
                .mapToObj(i -> frames[i].group(plan.groups().get(i).features()))
                .toList();
        timeline = new Timeline(spec.over().partitionBy(), groups, spec.valueNames(), context);
        lookup = timeline.lookup(spec.over().partitionBy());
        ranks = timeline.ranks();
        shortHead = Stream.of(frames).allMatch(StreamFrame::expires) ? timeline.shortHead() : null;
        retention = new Retention(
                most(StreamFrame::reachMicros),
                most(StreamFrame::reachRows),
                Stream.of(frames).anyMatch(StreamFrame::fromFirstRow));
        keyLifeMicros = most(frame -> frame.expires() ? frame.reachMicros() : spec.stateTtlMicros());
        guard = context.guard(schema);
        columns = timeline.columns();
        linked = link(context);
        results = new RowWriter(plan.resultCount(), context.settings().maxRowBytes());
        output = context.compiler().pairProjection(plan.output(), schema.size()).create(context.rows());
        this.next = next;

        if (!spec.watermarked()) {
            timeline.resumeAt(Long.MIN_VALUE);
        }
    }

    private long most(ToLongFunction<StreamFrame> measure) {
        return Stream.of(frames).mapToLong(measure).max().orElse(0);
    }

    /** Null if no call needs a frame. */
    private @Nullable Frames link(OperatorContext context) {
        int column = IntStream.range(0, frames.length)
                .map(i -> timeline.aggregator(i).size())
                .sum();
        Frames rest = null;
        for (int i = frames.length - 1; i >= 0; i--) {
            column -= timeline.aggregator(i).size();
            rest = context.own(FRAME, frames[i], timeline.aggregator(i), ranks, column, rest);
        }
        return rest;
    }

    @Override
    public void onRow(BinaryRow row) {
        BinaryRow answer;
        try {
            BinaryRow stored = columns.apply(row);
            ShortHead head = place(row, stored);
            results.reset();
            if (linked != null && head != null) {
                linked.writeInPlace(head, time, results);
            } else if (linked != null) {
                linked.write(stored, rank, time, watermark, results);
            }
            answer = output.apply(row, results.row());
            keep(row, stored);
        } catch (DataException error) {
            reject(row, error);
            return;
        }
        next.onRow(answer);
    }

    /** Finds where a row belongs, and gives the short head if that has taken it. A row without a time is in no frame but its own. */
    private @Nullable ShortHead place(BinaryRow row, BinaryRow stored) {
        if (row.isNull(timeColumn)) {
            timeline.openNothing();
            time = watermark;
            rank = 0;
            return null;
        }
        time = order.truncate(row.getLong(timeColumn));
        boolean found = timeline.find(row);
        inPlace = shortHead != null
                && time >= watermark
                && (found ? shortHead.tryAppend(time, stored, retention) : timeline.tryBegin(time, stored));
        if (inPlace) {
            return shortHead;
        }
        timeline.open();
        rank = ranks.after(time);
        ties = timeline.markTies(rank, time, stored);
        return null;
    }

    /** Has the row that was placed, and answered, count from now on. */
    private void keep(BinaryRow row, BinaryRow stored) {
        if (inPlace) {
            inPlace = false;
            requireNonNull(shortHead).keep(time);
        } else if (row.isNull(timeColumn)) {
            return;
        } else {
            timeline.insert(rank, time, ties, stored, retention);
        }
        takenRows++;
        if (row.getLong(timeColumn) < watermarkMicros) {
            guard.markLate();
        }
    }

    private void reject(BinaryRow row, DataException error) {
        if (inPlace) {
            inPlace = false;
            requireNonNull(shortHead).discard();
        }
        guard.reject(row, error);
    }

    @Override
    public void onWatermark(long eventTimeMicros) {
        if (watermarkMicros == Long.MIN_VALUE) {
            timeline.resumeAt(eventTimeMicros);
        }
        watermarkMicros = eventTimeMicros;
        watermark = order.truncate(eventTimeMicros);
        retention.onWatermark(watermark);
        if (keyLifeMicros != NEVER) {
            timeline.expireUpTo(TimeColumn.plus(watermark, -keyLifeMicros));
        }
    }

    @Override
    public KeyedLookup lookup() {
        return lookup;
    }

    @Override
    public int doWork() {
        return timeline.doWork();
    }

    @Override
    public long stateRows() {
        return timeline.keys();
    }

    @Override
    public long updatedRows() {
        return takenRows;
    }

    @Override
    public long removedRows() {
        return timeline.removedKeys();
    }

    @Override
    public long stateBytes() {
        return timeline.bytes();
    }
}
