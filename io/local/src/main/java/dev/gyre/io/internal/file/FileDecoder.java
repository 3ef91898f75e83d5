package dev.gyre.io.internal.file;

import dev.gyre.connector.SplitReader;
import dev.gyre.operators.internal.text.UnreadFields;
import java.io.IOException;

/** Reads files of one format into rows of one schema. */
public interface FileDecoder {
    SplitReader read(DataFile file) throws IOException;

    /** In files that it opens from now on, it may leave these columns null. Gives false if it never does. */
    default boolean skip(UnreadFields unread) {
        return false;
    }

    /** Looks at a file that may still be being written. */
    Ending ending(DataFile file) throws IOException;
}
