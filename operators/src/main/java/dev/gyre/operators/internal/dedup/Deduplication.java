package dev.gyre.operators.internal.dedup;

import dev.gyre.api.StructType;
import dev.gyre.checkpoint.internal.state.StateCursor;
import dev.gyre.checkpoint.internal.state.StateTable;
import dev.gyre.operators.internal.Operator;
import dev.gyre.operators.internal.expression.ColumnRef;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.stateful.KeyedLookup;
import dev.gyre.operators.internal.stateful.OperatorContext;
import dev.gyre.operators.internal.stateful.RowGuard;
import dev.gyre.operators.internal.stateful.RowKey;
import dev.gyre.operators.internal.stateful.StatefulOperator;
import dev.gyre.operators.internal.stateful.TimeColumn;
import java.util.List;

/**
 * Passes on the first row of each key, and drops the rows at or behind the watermark. Its state is a table of keys
 * without values, each of which expires some time after its first row's.
 */
public final class Deduplication implements StatefulOperator {
    /** The retention of keys that are never forgotten. */
    public static final long FOR_EVER = Long.MAX_VALUE;

    private final List<Expression> keyColumns;
    private final RowKey key;
    private final TimeColumn time;
    private final long retentionMicros;
    private final boolean nullTimesExpire;
    private final StateTable keys;
    private final StateCursor cursor;
    private final RowGuard guard;
    private final Operator next;
    private long watermarkMicros = Long.MIN_VALUE;

    /**
     * What counts as a duplicate.
     *
     * @param timeColumn the event time, or {@link TimeColumn#NONE}
     * @param retentionMicros how far the watermark goes past a key's first time before the key is forgotten
     */
    public record Spec(StructType schema, List<Integer> columns, int timeColumn, long retentionMicros) {
        public List<Expression> keys() {
            return columns.stream()
                    .<Expression>map(column -> ColumnRef.of(schema, column))
                    .toList();
        }
    }

    public Deduplication(Spec spec, OperatorContext context, Operator next) {
        this.keyColumns = spec.keys();
        this.key = RowKey.of(
                keyColumns.stream().map(column -> new RowKey.Part(column, true)).toList(), context);
        this.time = new TimeColumn(spec.schema(), spec.timeColumn());
        this.retentionMicros = spec.retentionMicros();
        this.nullTimesExpire = !spec.columns().contains(spec.timeColumn());
        this.keys = context.state().table(context.tableName("keys"));
        this.cursor = keys.cursor();
        this.guard = context.guard(spec.schema());
        this.next = next;
    }

    @Override
    public void onRow(BinaryRow row) {
        long timeMicros = time.of(row);
        if (timeMicros <= watermarkMicros && timeMicros != TimeColumn.NO_TIME) {
            guard.dropLate(row);
            return;
        }
        key.read(row);
        if (key.find(cursor)) {
            return;
        }
        key.findOrCreate(cursor, 0);
        if (retentionMicros != FOR_EVER) {
            cursor.expireAt(expiry(timeMicros));
        }
        next.onRow(row);
    }

    /** A null time within the key can come again at any moment. Outside it, it is older than any other, as in Spark. */
    private long expiry(long timeMicros) {
        return timeMicros == TimeColumn.NO_TIME && nullTimesExpire
                ? watermarkMicros + 1
                : TimeColumn.plus(timeMicros, retentionMicros);
    }

    @Override
    public KeyedLookup lookup() {
        return new KeyedLookup(keyColumns, () -> KeyedLookup.ifLarge(keys, cursor), 0);
    }

    @Override
    public void onWatermark(long eventTimeMicros) {
        if (watermarkMicros == Long.MIN_VALUE) {
            // A restart may have lowered the watermark.
            keys.lowerHorizon(eventTimeMicros);
        }
        watermarkMicros = eventTimeMicros;
        if (retentionMicros != FOR_EVER) {
            keys.expireUpTo(eventTimeMicros);
        }
    }

    @Override
    public long stateRows() {
        return keys.rows();
    }

    @Override
    public long updatedRows() {
        return keys.rows() + keys.removed();
    }

    @Override
    public long removedRows() {
        return keys.removed();
    }

    @Override
    public long stateBytes() {
        return keys.bytes();
    }
}
