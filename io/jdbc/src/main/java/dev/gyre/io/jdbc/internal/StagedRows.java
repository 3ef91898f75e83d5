package dev.gyre.io.jdbc.internal;

import dev.gyre.api.GyreException;
import dev.gyre.api.Row;
import dev.gyre.api.StructType;
import dev.gyre.operators.internal.row.RowView;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.SliceBuilder;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * An epoch's rows as the checkpoint keeps them. They carry their columns, since the query may have changed by the time
 * they are published. No bytes at all stand for an epoch that changes nothing.
 *
 * <pre>
 * | version | replaces | length | columns as DDL | length | row | length | row | ...
 *      1         1         4                          4              4           bytes, little-endian
 * </pre>
 */
final class StagedRows {
    private static final byte VERSION = 1;
    private static final int HEADER_BYTES = 2;

    private final UnsafeBuffer bytes;
    private final StructType columns;
    private int at = HEADER_BYTES;

    StagedRows(byte[] staged) {
        if (staged[0] != VERSION) {
            throw new GyreException(
                    "UNSUPPORTED_CHECKPOINT_VERSION",
                    "The checkpoint holds rows for JDBC from a newer Gyre. Use that version.");
        }
        bytes = new UnsafeBuffer(staged);
        int length = nextLength();
        columns = StructType.fromDDL(new String(staged, at - length, length, StandardCharsets.UTF_8));
    }

    static void begin(SliceBuilder out, StructType columns, boolean replaces) {
        append(out.clear().appendByte(VERSION).appendByte(replaces ? 1 : 0), Slice.of(columns.toDDL()));
    }

    static void append(SliceBuilder out, Slice part) {
        int lengthAt = out.extend(Integer.BYTES);
        out.buffer().putInt(lengthAt, part.length(), ByteOrder.LITTLE_ENDIAN);
        out.append(part);
    }

    StructType columns() {
        return columns;
    }

    /** Whether the rows take the place of all that the table holds. */
    boolean replaces() {
        return bytes.getByte(1) != 0;
    }

    /** At most so many more rows, and none at the end. */
    List<Row> next(int most) {
        List<Row> rows = new ArrayList<>();
        while (rows.size() < most && at < bytes.capacity()) {
            int length = nextLength();
            rows.add(new RowView(columns).wrap(bytes, at - length, length));
        }
        return rows;
    }

    private int nextLength() {
        int length = bytes.getInt(at, ByteOrder.LITTLE_ENDIAN);
        at += Integer.BYTES + length;
        return length;
    }
}
