package dev.gyre.io.internal.file;

import dev.gyre.api.GyreException;
import dev.gyre.api.StructField;
import dev.gyre.api.StructType;
import dev.gyre.connector.Connector;
import dev.gyre.connector.ConnectorContext;
import dev.gyre.connector.OutputMode;
import dev.gyre.connector.Sink;
import dev.gyre.connector.Source;
import dev.gyre.io.internal.Contexts;
import dev.gyre.operators.internal.text.FormatOptions;
import dev.gyre.storage.Storage;
import java.io.IOException;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/**
 * A format that is kept in files. A subclass knows the inside of one file. Listing, order, partition folders, files
 * that are unfinished or change, and staging are the same for all formats, and are done here.
 */
public abstract class FileConnector implements Connector {
    protected abstract List<String> readOptions();

    protected abstract List<String> writeOptions();

    /** The columns that these files hold, or null if they hold no record. */
    protected abstract @Nullable StructType infer(List<DataFile> files, ConnectorContext context) throws IOException;

    /** The columns of one more file, or at least those that are not known yet. Null if there are none. */
    protected @Nullable StructType inferBeside(StructType known, DataFile file, ConnectorContext context)
            throws IOException {
        return infer(List.of(file), context);
    }

    /** Refuses columns that the format cannot hold. Those of partition folders are not among them. */
    protected void checkColumns(StructType columns) {}

    /** Checks the options, and touches no file. */
    protected abstract FileDecoder decoder(StructType columns, ConnectorContext context);

    protected abstract FileEncoder encoder(StructType columns, ConnectorContext context);

    /** The columns of every file of this format, or null if they vary. */
    protected @Nullable StructType fixedColumns() {
        return null;
    }

    @Override
    public final StructType schema(@Nullable StructType declared, ConnectorContext context) throws IOException {
        context.options().allowOnly(FormatOptions.keys(FileSource.OPTIONS, FileListing.OPTIONS, readOptions()));
        FileListing listing = new FileListing(context);
        Locations.refuseTable(listing.storage(), listing.location());
        List<Storage.Entry> files = listing.list();
        StructType partitions =
                Partitions.discover(files.stream().map(listing::partitionValues).toList());
        StructType known = declared == null ? fixedColumns() : declared.asNullable();
        StructType schema = known == null ? inferFrom(listing, files, context) : known;
        checkColumns(Partitions.without(schema, partitions.fieldNames()));
        for (StructField column :
                Partitions.without(partitions, schema.fieldNames()).fields()) {
            schema = schema.add(column);
        }
        return RescuedData.addTo(schema, Contexts.formatOptions(context));
    }

    private StructType inferFrom(FileListing listing, List<Storage.Entry> files, ConnectorContext context)
            throws IOException {
        if (context.streaming()) {
            throw new GyreException(
                    "UNABLE_TO_INFER_SCHEMA",
                    "A stream of %s files needs a schema, since files that arrive later must not change it. Declare its columns."
                            .formatted(format()));
        }
        listing.requireExists();
        StructType inferred = infer(files.stream().map(listing::file).toList(), context);
        if (inferred == null) {
            throw new GyreException(
                    "UNABLE_TO_INFER_SCHEMA",
                    "%s holds no %s record to take the columns from. Check the path, or declare the columns."
                            .formatted(listing.location(), format()));
        }
        return inferred;
    }

    @Override
    public final StructField metadataColumn() {
        return FileMetadata.COLUMN;
    }

    @Override
    public final Source source(StructType schema, ConnectorContext context) {
        context.options().allowOnly(FormatOptions.keys(FileSource.OPTIONS, FileListing.OPTIONS, readOptions()));
        FileListing listing = new FileListing(context);
        return new FileSource(
                format(), schema, context, listing, unsettled -> listing.list(), columns -> decoder(columns, context));
    }

    @Override
    public final Sink sink(StructType schema, OutputMode mode, ConnectorContext context) {
        context.options().allowOnly(FormatOptions.keys(FileSink.OPTIONS, writeOptions()));
        if (mode != OutputMode.APPEND) {
            throw new GyreException(
                    "STREAMING_OUTPUT_MODE.UNSUPPORTED_DATASOURCE",
                    "Files in %s can only be appended to. Use the output mode append, or foreachBatch."
                            .formatted(format()));
        }
        requireDistinctNames(schema);
        Partitioner partitioner = new Partitioner(schema, context);
        checkColumns(partitioner.dataColumns());
        return new FileSink(format(), context, partitioner, encoder(partitioner.dataColumns(), context));
    }

    /** Refuses columns that a destination could not tell apart. */
    public static void requireDistinctNames(StructType schema) {
        Set<String> names = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        for (String name : schema.fieldNames()) {
            if (!names.add(name)) {
                throw new GyreException(
                        "COLUMN_ALREADY_EXISTS", "Two columns are named %s. Rename one with AS.".formatted(name));
            }
        }
    }
}
