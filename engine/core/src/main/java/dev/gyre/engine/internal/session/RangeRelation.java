package dev.gyre.engine.internal.session;

import dev.gyre.api.DataType;
import dev.gyre.api.GyreException;
import dev.gyre.api.StructType;
import dev.gyre.engine.internal.dataflow.MemoryRelation;
import dev.gyre.operators.internal.row.BinaryRow;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.AbstractList;
import java.util.List;
import java.util.Objects;
import org.agrona.concurrent.UnsafeBuffer;

/** The numbers from {@code start} up to, but without, {@code end}. Its rows are made as they are read. */
public record RangeRelation(long start, long end, long step) implements MemoryRelation {
    private static final StructType SCHEMA = new StructType().add("id", DataType.BIGINT, false);

    public RangeRelation {
        if (step == 0) {
            throw new GyreException("FAILED_FUNCTION_CALL", "The step of a range cannot be 0.");
        }
        if (count(start, end, step).compareTo(BigDecimal.valueOf(Integer.MAX_VALUE)) > 0) {
            throw new GyreException(
                    "FAILED_FUNCTION_CALL", "A range can have at most %d rows.".formatted(Integer.MAX_VALUE));
        }
    }

    private static BigDecimal count(long start, long end, long step) {
        return BigDecimal.valueOf(end)
                .subtract(BigDecimal.valueOf(start))
                .divide(BigDecimal.valueOf(step), 0, RoundingMode.CEILING)
                .max(BigDecimal.ZERO);
    }

    @Override
    public List<BinaryRow> rows() {
        int size = count(start, end, step).intValue();
        return new AbstractList<>() {
            @Override
            public BinaryRow get(int index) {
                int length = BinaryRow.fixedBytes(1);
                UnsafeBuffer bytes = new UnsafeBuffer(new byte[length]);
                bytes.putLong(length - Long.BYTES, start + Objects.checkIndex(index, size) * step);
                return new BinaryRow(1).wrap(bytes, 0, length);
            }

            @Override
            public int size() {
                return size;
            }
        };
    }

    @Override
    public StructType schema() {
        return SCHEMA;
    }

    @Override
    public boolean streaming() {
        return false;
    }

    @Override
    public String identity() {
        return "range(%d, %d, %d)".formatted(start, end, step);
    }
}
