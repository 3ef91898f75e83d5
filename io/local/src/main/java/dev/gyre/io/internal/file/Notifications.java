package dev.gyre.io.internal.file;

import java.io.IOException;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** News of files that may have arrived or changed. It may repeat itself, and whatever it misses a listing finds later. */
interface Notifications extends AutoCloseable {
    /** The locations heard of since the last call, or null if some may have been lost, so that only a listing will do. */
    @Nullable
    Set<String> drain() throws IOException;

    @Override
    void close() throws IOException;
}
