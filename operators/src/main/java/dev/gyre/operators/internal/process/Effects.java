package dev.gyre.operators.internal.process;

import dev.gyre.api.GyreException;
import dev.gyre.api.ProcessorContext;
import dev.gyre.api.StructType;
import dev.gyre.api.TimeMode;
import dev.gyre.checkpoint.internal.state.TimerQueue;
import dev.gyre.operators.internal.DataException;
import dev.gyre.operators.internal.Operator;
import dev.gyre.operators.internal.RowContext;
import dev.gyre.operators.internal.TimedOperator;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.Columns;
import dev.gyre.operators.internal.row.Records;
import dev.gyre.operators.internal.row.RowWriter;
import dev.gyre.operators.internal.row.Values;
import dev.gyre.operators.internal.stateful.OperatorContext;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The output and the timers of the call that is under way. They are held back until it has returned. */
final class Effects implements ProcessorContext {
    private final StructType schema;
    private final TimeMode mode;
    private final Transaction transaction;
    private final TimerQueue timers;
    private final RowContext context;
    private final RowWriter writer;
    private final List<BinaryRow> rows = new ArrayList<>();
    private final List<TimerChange> timerChanges = new ArrayList<>();
    private long watermarkMicros = TimedOperator.INITIAL_WATERMARK;
    private long firingMicros;
    private boolean late;

    private record TimerChange(long timeMicros, boolean sets) {}

    Effects(StructType schema, TimeMode mode, Transaction transaction, TimerQueue timers, OperatorContext context) {
        this.schema = schema;
        this.mode = mode;
        this.transaction = transaction;
        this.timers = timers;
        this.context = context.rows();
        writer = new RowWriter(schema.size(), context.settings().maxRowBytes());
    }

    long watermarkMicros() {
        return watermarkMicros;
    }

    void onWatermark(long eventTimeMicros) {
        watermarkMicros = eventTimeMicros;
    }

    void beginRow(boolean isLate) {
        begin(Long.MIN_VALUE, isLate);
    }

    void beginTimer(long timeMicros) {
        begin(timeMicros, false);
    }

    private void begin(long newFiringMicros, boolean isLate) {
        rows.clear();
        timerChanges.clear();
        firingMicros = newFiringMicros;
        late = isLate;
    }

    void applyTimers() {
        for (TimerChange change : timerChanges) {
            if (change.sets()) {
                // At the end of a batch query's input, a timer that sets the next would never let it end.
                if (watermarkMicros != TimedOperator.END_OF_TIME) {
                    timers.schedule(change.timeMicros(), transaction.key(), 0, transaction.keyBytes());
                }
            } else {
                timers.cancel(change.timeMicros(), transaction.key(), 0, transaction.keyBytes());
            }
        }
    }

    void emitTo(Operator next) {
        rows.forEach(next::onRow);
    }

    @Override
    public void emit(Record row) {
        add(Records.values(row, schema));
    }

    @Override
    public void emitValues(@Nullable Object... values) {
        add(Arrays.asList(values));
    }

    private void add(List<? extends @Nullable Object> values) {
        transaction.requireOpen();
        if (values.size() != schema.size()) {
            throw new DataException(
                    "WRONG_VALUE_TYPE",
                    "%d values cannot fill %s. Emit one for each column.".formatted(values.size(), schema.sql()));
        }
        writer.reset();
        for (int i = 0; i < schema.size(); i++) {
            if (values.get(i) == null && !schema.field(i).nullable()) {
                throw new DataException(
                        "NOT_NULL_ASSERT_VIOLATION",
                        "A null was emitted for %s, which is NOT NULL.".formatted(Columns.describe(schema, i)));
            }
            Values.write(writer, i, schema.field(i).dataType(), values.get(i));
        }
        rows.add(writer.row().copy());
    }

    @Override
    public void registerTimer(Instant time) {
        long timeMicros = timerMicros(time);
        if (timeMicros <= firingMicros) {
            throw new GyreException(
                    "INVALID_TIMER",
                    "The timer of %s set one for %s, and so might fire for ever. Set a later one."
                            .formatted(Values.instant(firingMicros), time));
        }
        timerChanges.add(new TimerChange(timeMicros, true));
    }

    @Override
    public void deleteTimer(Instant time) {
        timerChanges.add(new TimerChange(timerMicros(time), false));
    }

    private long timerMicros(Instant time) {
        transaction.requireOpen();
        if (mode == TimeMode.NONE) {
            throw new GyreException(
                    "STATEFUL_PROCESSOR_CANNOT_PERFORM_OPERATION_WITH_INVALID_TIME_MODE",
                    "A timer needs a time to go by. Pass EVENT_TIME or PROCESSING_TIME to processWithState.");
        }
        return Values.micros(time);
    }

    @Override
    public Instant currentWatermark() {
        return Values.instant(watermarkMicros);
    }

    @Override
    public Instant currentProcessingTime() {
        return Values.instant(context.clockMicros());
    }

    @Override
    public boolean isLate() {
        return late;
    }
}
