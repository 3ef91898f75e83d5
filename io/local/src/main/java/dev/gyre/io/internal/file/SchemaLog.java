package dev.gyre.io.internal.file;

import dev.gyre.api.DataType;
import dev.gyre.api.GyreException;
import dev.gyre.api.StructField;
import dev.gyre.api.StructType;
import dev.gyre.connector.ConnectorContext;
import dev.gyre.storage.Storage;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.NoSuchFileException;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * Finds the columns of Auto Loader's files, and keeps them under {@code schemaLocation}. Each version is a file that is
 * written once, named by its number, and holds the columns as DDL.
 *
 * <pre>
 * _schemas/0     id STRING, day DATE
 * _schemas/1     id STRING, day DATE, colour STRING
 * </pre>
 */
final class SchemaLog {
    private static final int SAMPLE_FILES = 1000;
    private static final long SAMPLE_BYTES = 256 << 20;

    private final LoaderOptions options;
    private final ConnectorContext context;
    private final FileListing listing;

    SchemaLog(LoaderOptions options, FileListing listing) {
        this.options = options;
        this.listing = listing;
        context = options.inferring();
    }

    /** The newest version with the hints applied. If there is none yet, it is inferred from the newest files. */
    StructType current() throws IOException {
        long versions = versions();
        return versions == 0 ? add(sample()) : options.hinted(read(versions - 1));
    }

    /** Records columns beside those of the newest version, which another query may be adding to. */
    StructType add(StructType columns) throws IOException {
        Storage storage = context.storage(folder());
        while (true) {
            long versions = versions();
            StructType newest = versions == 0 ? new StructType() : read(versions - 1);
            StructType next = options.hinted(Schemas.merge(versions == 0 ? newest : options.hinted(newest), columns));
            if (next.equals(newest)
                    || storage.putIfAbsent(
                            Locations.child(folder(), Long.toString(versions)),
                            next.toDDL().getBytes(StandardCharsets.UTF_8))) {
                return next;
            }
        }
    }

    /** The known columns, and after them those that only these files have. */
    StructType extend(StructType known, List<DataFile> files) throws IOException {
        StructType all = known;
        for (DataFile file : files) {
            try {
                StructType found = all.size() == 0
                        ? options.format().infer(List.of(file), context)
                        : options.format().inferBeside(all, file, context);
                all = found == null ? all : Schemas.merge(all, typed(found));
            } catch (GyreException | NoSuchFileException unreadable) {
                // Reading the file meets the same fault, and deals with it as the options say.
            }
        }
        return all;
    }

    private StructType sample() throws IOException {
        listing.requireExists();
        List<Storage.Entry> entries = listing.list();
        List<DataFile> files = new ArrayList<>();
        long bytes = 0;
        for (Storage.Entry entry : entries.stream()
                .sorted(Comparator.comparingLong(Storage.Entry::modifiedMillis).reversed())
                .toList()) {
            if (entry.sizeBytes() > 0 && files.size() < SAMPLE_FILES && bytes < SAMPLE_BYTES) {
                files.add(listing.file(entry));
                bytes += entry.sizeBytes();
            }
        }
        files.sort(Comparator.comparing(DataFile::location));
        StructType columns = extend(together(files), files);
        if (options.hinted(columns).size() == 0) {
            // A file that cannot be read is a better reason than none.
            options.format().infer(files, context);
            throw new GyreException(
                    "CF_EMPTY_DIR_FOR_SCHEMA_INFERENCE",
                    "%s holds no record to take the columns from. Add a file, or name some columns in cloudFiles.schemaHints."
                            .formatted(listing.location()));
        }
        return withPartitions(columns, entries);
    }

    /** Guessed types must suit all the files, and not just the first that has the column. */
    private StructType together(List<DataFile> files) throws IOException {
        try {
            StructType found = options.untyped() ? options.format().infer(files, context) : null;
            return found == null ? new StructType() : Schemas.merge(new StructType(), typed(found));
        } catch (GyreException oneIsUnreadable) {
            return new StructType();
        }
    }

    private StructType typed(StructType found) {
        return !options.untyped() || options.flag("inferColumnTypes", false)
                ? found
                : new StructType(found.fieldNames().stream()
                        .map(name -> new StructField(name, DataType.STRING))
                        .toList());
    }

    /** Adds the columns that folders give: those that {@code partitionColumns} names, or else all. */
    StructType withPartitions(StructType columns, List<Storage.Entry> files) {
        StructType found =
                Partitions.discover(files.stream().map(listing::partitionValues).toList());
        String named = options.get("partitionColumns");
        if (named != null) {
            StructType chosen = new StructType(Stream.of(named.split(",", -1))
                    .filter(name -> !name.isBlank())
                    .map(name -> new StructField(name.strip(), DataType.STRING))
                    .toList());
            found = Schemas.merge(
                    Partitions.without(
                            found,
                            Partitions.without(found, chosen.fieldNames()).fieldNames()),
                    chosen);
        }
        return Schemas.merge(columns, found);
    }

    private long versions() throws IOException {
        Storage storage = context.storage(folder());
        return storage.stat(folder()) == null
                ? 0
                : storage.list(folder()).stream()
                        .filter(entry -> entry.name().matches("\\d{1,18}"))
                        .mapToLong(entry -> Long.parseLong(entry.name()) + 1)
                        .max()
                        .orElse(0);
    }

    private StructType read(long version) throws IOException {
        String file = Locations.child(folder(), Long.toString(version));
        try (InputStream in = context.storage(file).read(file)) {
            return StructType.fromDDL(new String(in.readAllBytes(), StandardCharsets.UTF_8));
        } catch (GyreException e) {
            throw new GyreException(
                    "CF_INVALID_SCHEMA_LOCATION",
                    file + " does not hold a schema. Restore it, or delete it to have its columns found again.",
                    e);
        }
    }

    private String folder() {
        String location = options.get("schemaLocation");
        if (location == null) {
            throw new GyreException(
                    "MISSING_OPTION",
                    "Auto Loader keeps the columns that it finds in a folder. Set cloudFiles.schemaLocation, or declare the columns and choose another schemaEvolutionMode than addNewColumns.");
        }
        return Locations.child(Locations.absolute(location), "_schemas");
    }
}
