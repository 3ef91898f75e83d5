package dev.gyre.io.internal.file;

import dev.gyre.api.GyreException;
import dev.gyre.connector.Options;
import dev.gyre.storage.Storage;
import java.io.IOException;
import java.nio.file.Path;
import java.util.regex.Pattern;

/** Paths and URIs as text. */
public final class Locations {
    private static final Pattern URI = Pattern.compile("[A-Za-z][A-Za-z0-9+.-]+://.*");
    private static final Pattern FILE_SCHEME = Pattern.compile("^file:(//)?(?=/)");
    private static final Pattern TEMPORARY = Pattern.compile(
            "~\\$.*|#.*#|.*~|thumbs\\.db|desktop\\.ini"
                    + "|.*\\.(tmp|temp|part|partial|filepart|crdownload|download|inprogress|swp|_copying_)",
            Pattern.CASE_INSENSITIVE);

    private Locations() {}

    /** The option {@code path} in one spelling, whatever the working folder is, so that it can name a source or sink. */
    public static String of(Options options) {
        String path = options.require("path");
        if (path.isBlank()) {
            throw options.invalid("path", "a file or folder");
        }
        return absolute(path);
    }

    public static String absolute(String location) {
        String path = FILE_SCHEME.matcher(location).replaceFirst("");
        if (URI.matcher(path).matches()) {
            return path.endsWith("/") ? path.substring(0, path.length() - 1) : path;
        }
        return Path.of(path).toAbsolutePath().normalize().toString();
    }

    public static String child(String folder, String name) {
        return folder.endsWith("/") ? folder + name : folder + "/" + name;
    }

    public static String parent(String location) {
        return location.substring(0, Math.max(1, location.lastIndexOf('/')));
    }

    /** The part of a location below a folder that holds it. */
    static String relative(String folder, String location) {
        return location.substring(child(folder, "").length());
    }

    /** Plain files would be read with the table's deleted rows, and written where its readers never look. */
    static void refuseTable(Storage storage, String location) throws IOException {
        Storage.Entry entry = storage.stat(location);
        if (entry != null && entry.folder() && storage.stat(child(location, "_delta_log")) != null) {
            throw new GyreException(
                    "DELTA_INVALID_FORMAT", "%s is a Delta table. Use the format delta.".formatted(location));
        }
    }

    /** Whether programs use such a name for what is not data, or not yet. */
    static boolean isHidden(Storage.Entry entry) {
        String name = entry.name();
        boolean partition = entry.folder() && Partitions.isFolderName(name);
        return name.startsWith(".")
                || (!partition
                        && (name.startsWith("_") || TEMPORARY.matcher(name).matches()));
    }
}
