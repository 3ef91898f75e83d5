package dev.gyre.io.internal.file;

import dev.gyre.operators.internal.row.BinaryRow;
import java.io.IOException;
import java.io.OutputStream;

/** Writes rows of one schema as files of one format. */
public interface FileEncoder {
    /** The end of the files' names, with its dot. */
    String extension();

    /** Starts a file. The stream stays the caller's to sync and close. */
    RecordWriter open(OutputStream file) throws IOException;

    /** The writer of one file. */
    interface RecordWriter {
        void write(BinaryRow row) throws IOException;

        /** Hands the stream all that is left of the file. */
        void finish() throws IOException;
    }
}
