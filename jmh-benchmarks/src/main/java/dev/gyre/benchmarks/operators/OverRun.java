package dev.gyre.benchmarks.operators;

import dev.gyre.api.DayTimeIntervalType;
import dev.gyre.api.StructType;
import dev.gyre.checkpoint.internal.state.StateStore;
import dev.gyre.operators.internal.Operator;
import dev.gyre.operators.internal.RejectedRows;
import dev.gyre.operators.internal.RowContext;
import dev.gyre.operators.internal.Settings;
import dev.gyre.operators.internal.aggregate.AggregateCall;
import dev.gyre.operators.internal.aggregate.AggregateFunctions;
import dev.gyre.operators.internal.codegen.ExpressionCompiler;
import dev.gyre.operators.internal.expression.ColumnRef;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Literal;
import dev.gyre.operators.internal.expression.SortKey;
import dev.gyre.operators.internal.function.time.Micros;
import dev.gyre.operators.internal.over.BatchOver;
import dev.gyre.operators.internal.over.Frame;
import dev.gyre.operators.internal.over.OverSpec;
import dev.gyre.operators.internal.over.StreamingOver;
import dev.gyre.operators.internal.over.TimeOrder;
import dev.gyre.operators.internal.over.WindowCall;
import dev.gyre.operators.internal.over.WindowFunction;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.RowWriter;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.stateful.OperatorContext;
import dev.gyre.operators.internal.stateful.OperatorCounters;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.Stream;

/** Feeds {@code OVER} windows with payments, and a watermark that follows each a second behind. */
public final class OverRun implements AutoCloseable {
    private static final long DELAY_MICROS = Micros.PER_SECOND;
    private static final StructType PAYMENTS = StructType.fromDDL(
            "card BIGINT, amount DOUBLE, ts TIMESTAMP, name STRING, merchant BIGINT, device BIGINT, country BIGINT");
    private static final ColumnRef CARD = ColumnRef.of(PAYMENTS, 0);
    private static final ColumnRef AMOUNT = ColumnRef.of(PAYMENTS, 1);
    private static final ColumnRef TIME = ColumnRef.of(PAYMENTS, 2);
    private static final ColumnRef NAME = ColumnRef.of(PAYMENTS, 3);
    private static final ColumnRef MERCHANT = ColumnRef.of(PAYMENTS, 4);
    private static final ColumnRef DEVICE = ColumnRef.of(PAYMENTS, 5);
    private static final ColumnRef COUNTRY = ColumnRef.of(PAYMENTS, 6);
    private static final List<SortKey> BY_TIME = List.of(new SortKey(TIME, true, true));

    /** Unless it says otherwise, each is a count and a sum for each card, with a payment every millisecond. */
    public enum Query {
        /** Ten minutes of 100,000 cards. */
        FRAUD(100_000, 600),
        FRAUD_BY_STRING(100_000, 600),
        /** The same six rows in a frame, for so few cards that all state is in the processor's cache. */
        FRAUD_IN_CACHE(1_000, 6),
        /** One card, with so many rows in its frame. */
        HOT_1K(1, 1),
        HOT_100K(1, 100),
        HOT_3M(1, 3_000),
        /** Every other row is up to 200 rows out of order. */
        HOT_100K_DISORDERED(1, 100),
        /** The number of different merchants among 10,000. */
        HOT_100K_DISTINCT(1, 100),
        /** 50 features over cards, devices, merchants and countries, with frames of up to 30 days and a payment a second. */
        PRODUCTION(100_000, 30 * 86_400);

        private final int cards;
        private final long frameMicros;

        Query(int cards, long frameSeconds) {
            this.cards = cards;
            frameMicros = frameSeconds * Micros.PER_SECOND;
        }
    }

    private final Query query;
    private final long gapMicros;
    private final StateStore store = new StateStore();
    private final ExpressionCompiler compiler = new ExpressionCompiler(Settings.DEFAULT);
    private final StreamingOver[] operators;
    private final RowWriter writer = new RowWriter(PAYMENTS.size(), Settings.DEFAULT.maxRowBytes());
    private final Slice name = Slice.of("card-0000-0000-0000");
    private final SplittableRandom random = new SplittableRandom(1);
    private long sent;
    private long checksum;

    OverRun(Query query) {
        this.query = query;
        gapMicros = query == Query.PRODUCTION ? Micros.PER_SECOND : Micros.PER_MILLI;
        List<OverSpec> steps = steps();
        operators = new StreamingOver[steps.size()];
        Operator next = row -> checksum += row.getLong(PAYMENTS.size());
        for (int i = steps.size() - 1; i >= 0; i--) {
            StreamingOver.Spec spec = new StreamingOver.Spec(
                    steps.get(i), new TimeOrder(TIME, 1), true, 30 * Micros.PER_DAY, WindowCall::sql, Expression::sql);
            operators[i] = new StreamingOver(spec, context(i + "/"), next);
            next = operators[i];
        }
    }

    /** Sends enough rows to fill the longest frame. */
    void fill() {
        while (sent * gapMicros < query.frameMicros + DELAY_MICROS) {
            sendRow();
        }
    }

    /** Sends the next row, and gives a number that depends on its answer. */
    long sendRow() {
        operators[0].onRow(nextRow());
        for (StreamingOver operator : operators) {
            operator.onWatermark(Micros.PER_DAY + sent * gapMicros - DELAY_MICROS);
        }
        return checksum;
    }

    /** Runs the first step as a batch query of so many rows. */
    long runBatch(int rows) {
        BatchOver batch =
                new BatchOver(steps().get(0), context("batch/"), row -> checksum += row.getLong(PAYMENTS.size()));
        for (int i = 0; i < rows; i++) {
            batch.onRow(nextRow());
        }
        batch.onBatchEnd();
        return checksum;
    }

    void barrier() {
        store.snapshot().close();
    }

    @Override
    public void close() {
        store.close();
    }

    private BinaryRow nextRow() {
        long bits = random.nextLong();
        int card = (int) (((bits >>> Integer.SIZE) * query.cards) >>> Integer.SIZE);
        long behind = query == Query.HOT_100K_DISORDERED && (bits & 1) == 0 ? random.nextInt(200) : 0;
        writer.reset().setLong(CARD.index(), card);
        writer.setDouble(AMOUNT.index(), (double) (bits & 2047) / 10);
        writer.setLong(TIME.index(), Micros.PER_DAY + (++sent - behind) * gapMicros);
        if (query == Query.FRAUD_BY_STRING) {
            name.buffer().putNaturalPaddedIntAscii(10, 9, card);
            writer.setSlice(NAME.index(), name);
        } else {
            writer.setNull(NAME.index());
        }
        writer.setLong(MERCHANT.index(), ((bits & 0xFFFF_FFFFL) * 10_000) >>> Integer.SIZE);
        writer.setLong(DEVICE.index(), 2L * card + ((bits >>> 11) & 1));
        writer.setLong(COUNTRY.index(), card % 50);
        return writer.row();
    }

    private List<OverSpec> steps() {
        if (query == Query.HOT_100K_DISTINCT) {
            return List.of(step(PAYMENTS, CARD, List.of(distinct(MERCHANT, query.frameMicros))));
        }
        if (query != Query.PRODUCTION) {
            ColumnRef key = query == Query.FRAUD_BY_STRING ? NAME : CARD;
            return List.of(
                    step(PAYMENTS, key, List.of(over("count", query.frameMicros), over("sum", query.frameMicros))));
        }
        List<OverSpec> steps = new ArrayList<>();
        StructType schema = PAYMENTS;
        for (ColumnRef key : List.of(CARD, DEVICE, MERCHANT, COUNTRY)) {
            List<WindowCall> calls = new ArrayList<>();
            for (long micros : List.of(10 * Micros.PER_MINUTE, Micros.PER_HOUR, Micros.PER_DAY, query.frameMicros)) {
                Stream.of("count", "sum", micros == query.frameMicros ? "stddev" : "max")
                        .forEach(function -> calls.add(over(function, micros)));
            }
            if (key.equals(CARD)) {
                calls.add(distinct(MERCHANT, Micros.PER_DAY));
                calls.add(WindowCall.of(WindowFunction.LAG.resolve(List.of(TIME), false, false, null), BY_TIME, null));
            }
            steps.add(step(schema, key, calls));
            for (WindowCall call : calls) {
                schema = schema.add("feature" + schema.size(), call.function().type());
            }
        }
        return steps;
    }

    private OperatorContext context(String prefix) {
        return new OperatorContext(
                store,
                prefix,
                compiler,
                new RowContext(0, RejectedRows.FAIL),
                Settings.DEFAULT,
                new OperatorCounters());
    }

    private static OverSpec step(StructType input, Expression key, List<WindowCall> calls) {
        return new OverSpec(input, List.of(key), BY_TIME, calls);
    }

    private static WindowCall over(String function, long frameMicros) {
        Expression argument = function.equals("count") ? Literal.of(1) : AMOUNT;
        return trailing(
                AggregateFunctions.resolve(function, List.of(argument), false, null, null, List.of()), frameMicros);
    }

    private static WindowCall distinct(Expression value, long frameMicros) {
        return trailing(AggregateFunctions.resolve("count", List.of(value), true, null, null, List.of()), frameMicros);
    }

    private static WindowCall trailing(AggregateCall call, long frameMicros) {
        Literal distance = new Literal(Duration.of(frameMicros, ChronoUnit.MICROS), DayTimeIntervalType.DAY_TO_SECOND);
        return WindowCall.of(
                call, BY_TIME, new Frame(Frame.Kind.RANGE, Frame.Bound.preceding(distance), Frame.Bound.CURRENT));
    }
}
