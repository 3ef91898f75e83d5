package dev.gyre.connector;

import dev.gyre.api.Row;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** The records of one split, in order. */
public interface SplitReader extends AutoCloseable {
    /** For a split without records. */
    SplitReader EMPTY = new SplitReader() {
        @Override
        public @Nullable Row next() {
            return null;
        }

        @Override
        public void close() {}
    };

    /**
     * The next row, valid until the next call, or null at the end.
     *
     * @throws BadRecordException for a record that cannot be decoded; the next call goes on after it
     */
    @Nullable
    Row next() throws IOException;

    @Override
    void close() throws IOException;
}
