package dev.gyre.io.internal.file;

import dev.gyre.connector.SplitReader;
import java.io.IOException;

/** Reads files of one format into rows of one schema. */
public interface FileDecoder {
    SplitReader read(DataFile file) throws IOException;

    /** Looks at a file that may still be being written. */
    Ending ending(DataFile file) throws IOException;
}
