package dev.gyre.operators.internal.aggregate.accumulator;

import dev.gyre.api.Aggregator;
import dev.gyre.api.DataType;
import dev.gyre.operators.internal.DataException;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.FieldWriter;
import dev.gyre.operators.internal.row.JavaTypes;
import dev.gyre.operators.internal.row.Records;
import dev.gyre.operators.internal.row.RowWriter;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.Values;
import java.lang.reflect.Type;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Runs a user's aggregator. Its buffer is stored as a row of one field, and nothing is stored before the first row.
 *
 * <pre>
 * | 1 if a merge has failed | {@link Part}: the buffer, or else the text of that failure |
 * </pre>
 */
public final class UserAccumulator implements Accumulator {
    private static final int BUFFER = 8;

    private final UserCode code;
    private final Aggregator<@Nullable Object, Object, @Nullable Object> aggregator;
    private final Operand input;
    private final DataType bufferType;
    private final DataType resultType;
    private final String sql;
    private final boolean rehearsal;
    private final RowWriter next;
    private final BinaryRow stored = new BinaryRow(1);
    private final Slice view = new Slice();

    /** In a rehearsal the aggregator is given no rows: nothing is stored, and the result is null. */
    public UserAccumulator(UserCode code, Operand input, int maxBytes, String sql, boolean rehearsal) {
        this.rehearsal = rehearsal;
        this.code = code;
        this.input = input;
        this.sql = sql;
        aggregator = code.aggregator();
        bufferType = JavaTypes.of(code.buffer());
        resultType = JavaTypes.of(code.result());
        next = new RowWriter(1, maxBytes);
    }

    @Override
    public int bytes() {
        return BUFFER + Part.BYTES;
    }

    @Override
    public boolean grows() {
        return true;
    }

    @Override
    public boolean ordered() {
        return !aggregator.commutative();
    }

    @Override
    public boolean checks() {
        return true;
    }

    /** Computes the next buffer, which {@link #add} then only has to store. */
    @Override
    @SuppressWarnings("NullAway") // It cannot see that the input's type argument allows null.
    public void check(Cell cell, int at, BinaryRow row) {
        if (rehearsal) {
            return;
        }
        requireSound(cell, at);
        try {
            Object value = read(row, input.column(), input.type(), code.input());
            Values.write(next.reset(), 0, bufferType, aggregator.reduce(buffer(cell, at), value));
        } catch (RuntimeException e) {
            throw failed("reduce", e);
        }
    }

    @Override
    public void add(Cell cell, int at, BinaryRow row) {
        if (!rehearsal) {
            Part.set(cell, at + BUFFER, next.slice());
        }
    }

    @Override
    public void merge(Cell cell, int at, Cell later, int laterAt) {
        if (cell.getLong(at) != 0 || Part.length(later, laterAt + BUFFER) == 0) {
            return;
        }
        if (later.getLong(laterAt) != 0 || Part.length(cell, at + BUFFER) == 0) {
            cell.putLong(at, later.getLong(laterAt));
            Part.set(cell, at + BUFFER, Part.view(later, laterAt + BUFFER, view));
            return;
        }
        Slice merged;
        try {
            Values.write(next.reset(), 0, bufferType, aggregator.merge(buffer(cell, at), buffer(later, laterAt)));
            merged = next.slice();
        } catch (RuntimeException e) {
            cell.putLong(at, 1);
            merged = Slice.of(e.toString());
        }
        Part.set(cell, at + BUFFER, merged);
    }

    @Override
    public void write(Cell cell, int at, FieldWriter out, int index) {
        if (rehearsal) {
            out.setNull(index);
            return;
        }
        requireSound(cell, at);
        try {
            Values.write(out, index, resultType, aggregator.finish(buffer(cell, at)));
        } catch (RuntimeException e) {
            throw failed("finish", e);
        }
    }

    private Object buffer(Cell cell, int at) {
        if (Part.length(cell, at + BUFFER) == 0) {
            return aggregator.zero();
        }
        stored.wrap(Part.view(cell, at + BUFFER, view));
        return Objects.requireNonNull(read(stored, 0, bufferType, code.buffer()), "The buffer is null.");
    }

    private @Nullable Object read(BinaryRow row, int column, DataType type, Type javaType) {
        return Records.convert(Values.read(row, column, type), javaType, sql);
    }

    private void requireSound(Cell cell, int at) {
        if (cell.getLong(at) != 0) {
            throw failure("merge", Part.view(cell, at + BUFFER, view).toString());
        }
    }

    private DataException failed(String method, RuntimeException cause) {
        return failure(method, cause).causedBy(cause);
    }

    private DataException failure(String method, Object cause) {
        return DataException.about("FAILED_EXECUTE_UDF", "A user aggregate's " + method + " failed with <{}>.", cause)
                .in(sql);
    }
}
