package dev.gyre.operators.internal.process;

import dev.gyre.api.DataType;
import dev.gyre.operators.internal.DataException;
import dev.gyre.operators.internal.Settings;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.JavaTypes;
import dev.gyre.operators.internal.row.Records;
import dev.gyre.operators.internal.row.RowWriter;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.Values;
import java.util.Objects;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;

/** Stores objects of one Java type, each as a row of one column. */
final class Codec<T> {
    private final String variable;
    private final Class<T> javaType;
    private final DataType type;
    private final RowWriter writer;
    private final BinaryRow reader = new BinaryRow(1);

    Codec(String variable, Class<T> javaType, Settings settings) {
        this.variable = variable;
        this.javaType = javaType;
        type = JavaTypes.of(javaType);
        writer = new RowWriter(1, settings.maxRowBytes());
    }

    DataType type() {
        return type;
    }

    /** The bytes are valid until the next call. */
    Slice encode(@Nullable T value) {
        if (value == null) {
            throw new DataException(
                    "ILLEGAL_STATE_STORE_VALUE.NULL_VALUE",
                    "The state %s cannot hold a null. Clear or remove it instead.".formatted(variable));
        }
        Values.write(writer.reset(), 0, type, value);
        return writer.slice();
    }

    // Class.cast would refuse the boxed value of a primitive type.
    @SuppressWarnings("unchecked")
    T decode(UnsafeBuffer in, int offset, int length) {
        Object value = Values.read(reader.wrap(in, offset, length), 0, type);
        return (T) Objects.requireNonNull(Records.convert(value, javaType, variable));
    }

    T decode(UnsafeBuffer in) {
        return decode(in, 0, in.capacity());
    }
}
