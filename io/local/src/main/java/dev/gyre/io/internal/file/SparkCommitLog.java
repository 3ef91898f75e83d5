package dev.gyre.io.internal.file;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gyre.storage.Storage;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.file.NoSuchFileException;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Which files of a folder Spark's streaming sink has committed. Spark writes them under their public names at once, and
 * lists them afterwards, so the others are unfinished or the leftovers of a failed batch.
 *
 * <pre>
 * _spark_metadata/7, _spark_metadata/9.compact, ...      "v1", then a line of JSON with a "path" for each file
 * </pre>
 */
final class SparkCommitLog {
    static final String FOLDER = "_spark_metadata";

    private static final Pattern BATCH = Pattern.compile("\\d+(\\.compact)?");
    private static final Pattern FILE_NAME = Pattern.compile("\"path\":\"(?:[^\"/]*+/)*+([^\"/]++)\"");

    private final Storage storage;
    private final Set<String> batches = new HashSet<>();

    /** Names alone, since each holds a UUID, and the folder may have moved. */
    private final Set<String> committed = new HashSet<>();

    SparkCommitLog(Storage storage) {
        this.storage = storage;
    }

    /** Reads what is new in a log. */
    void follow(String log) throws IOException {
        for (Storage.Entry batch : storage.list(log)) {
            if (BATCH.matcher(batch.name()).matches() && !batches.contains(batch.location())) {
                read(batch.location());
            }
        }
    }

    private void read(String batch) throws IOException {
        try (BufferedReader lines = new BufferedReader(new InputStreamReader(storage.read(batch), UTF_8))) {
            lines.lines().map(FILE_NAME::matcher).filter(Matcher::find).forEach(path -> committed.add(path.group(1)));
            batches.add(batch);
        } catch (NoSuchFileException compactedMeanwhile) {
            // A later batch lists its files too.
        }
    }

    boolean isCommitted(Storage.Entry file) {
        return committed.contains(file.name());
    }
}
