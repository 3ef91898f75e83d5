package dev.gyre.io.parquet.internal;

import dev.gyre.api.GyreException;
import dev.gyre.operators.internal.row.ArrayWriter;
import dev.gyre.operators.internal.row.FieldWriter;
import dev.gyre.operators.internal.row.RowWriter;
import dev.gyre.operators.internal.row.Slice;
import org.jspecify.annotations.Nullable;

/** Where the converter of a value puts it: in a field of a struct, or at the end of an array. */
final class Target {
    /** Holds a record's first fault until its end, since the library cannot go on from the middle of one. */
    static final class Faults {
        @Nullable
        GyreException first;
    }

    private static final int END = -1;

    private final FieldWriter writer;
    private final int field;
    private final Faults faults;
    private boolean set;

    Target(RowWriter struct, int field, Faults faults) {
        this.writer = struct;
        this.field = field;
        this.faults = faults;
    }

    Target(ArrayWriter array, Faults faults) {
        this.writer = array;
        this.field = END;
        this.faults = faults;
    }

    void setLong(long slot) {
        try {
            if (faults.first == null) {
                writer.setLong(take(), slot);
            }
        } catch (GyreException tooLarge) {
            fail(tooLarge);
        }
    }

    void setSlice(Slice value) {
        try {
            if (faults.first == null) {
                writer.setSlice(take(), value);
            }
        } catch (GyreException tooLarge) {
            fail(tooLarge);
        }
    }

    /** The array's bytes, or none if the record is already lost. */
    void setArray(ArrayWriter array) {
        try {
            if (faults.first == null) {
                setSlice(array.slice());
            }
        } catch (GyreException tooLarge) {
            fail(tooLarge);
        }
    }

    /** Ends the place of one value. Parquet says nothing of a null, so if none has come, it is one. */
    void end() {
        try {
            if (!set && faults.first == null) {
                writer.setNull(take());
            }
        } catch (GyreException tooLarge) {
            fail(tooLarge);
        }
        set = false;
    }

    void fail(GyreException fault) {
        if (faults.first == null) {
            faults.first = fault;
        }
    }

    private int take() {
        set = true;
        return field == END ? ((ArrayWriter) writer).size() : field;
    }
}
