package dev.gyre.operators.internal;

import dev.gyre.api.StructType;
import dev.gyre.operators.internal.row.BinaryRow;

/** Takes the rows that an operator could not use. They are valid only during the call. */
public interface RejectedRows {
    /** Fails on an error and forgets late rows: how a batch query runs. */
    RejectedRows FAIL = new RejectedRows() {
        @Override
        public void onError(StructType schema, BinaryRow row, DataException error) {
            throw error;
        }

        @Override
        public void onDroppedLate(StructType schema, BinaryRow row) {}
    };

    /** An expression failed on this row. Returns if the query is to go on without it, and throws if not. */
    void onError(StructType schema, BinaryRow row, DataException error);

    /** The row was behind the watermark, and is dropped. */
    void onDroppedLate(StructType schema, BinaryRow row);
}
