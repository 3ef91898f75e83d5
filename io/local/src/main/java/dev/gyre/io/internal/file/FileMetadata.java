package dev.gyre.io.internal.file;

import dev.gyre.api.StructField;
import dev.gyre.api.StructType;
import dev.gyre.connector.SplitReader;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.RowWriter;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.Values;
import dev.gyre.storage.Storage;
import java.net.URI;
import java.net.URISyntaxException;
import java.time.Instant;
import java.util.List;

/** The column {@code _metadata} of a file's rows, with Spark's fields. */
public final class FileMetadata {
    private static final StructType TYPE = StructType.fromDDL(
            "file_path STRING, file_name STRING, file_size BIGINT, file_block_start BIGINT, file_block_length BIGINT, file_modification_time TIMESTAMP");

    /** Under a name of its own, since files may well hold a {@code _metadata} that an earlier query wrote. */
    public static final StructField COLUMN = new StructField("_metadata of the file", TYPE);

    private FileMetadata() {}

    /** The columns that are left for the file and its folders to give. */
    public static StructType without(StructType schema) {
        return Partitions.without(schema, List.of(COLUMN.name()));
    }

    /** Completes the rows of a file, if the schema asks for the column. */
    public static SplitReader addTo(SplitReader rows, StructType schema, Storage.Entry file, int maxRowBytes) {
        int index = schema.fields().indexOf(COLUMN);
        if (index < 0) {
            return rows;
        }
        BinaryRow value = Values.row(
                TYPE,
                List.of(
                        uri(file.location()),
                        file.name(),
                        file.sizeBytes(),
                        0L,
                        file.sizeBytes(),
                        Instant.ofEpochMilli(file.modifiedMillis())));
        RowWriter constants = new RowWriter(schema.size(), maxRowBytes).reset();
        constants.setSlice(index, value.bytes(new Slice()));
        boolean[] constant = new boolean[schema.size()];
        constant[index] = true;
        return new PartitionedReader(schema, constant, constants.row(), rows, maxRowBytes);
    }

    private static String uri(String location) {
        try {
            return location.startsWith("/") ? new URI("file", null, location, null).toString() : location;
        } catch (URISyntaxException impossible) {
            throw new IllegalStateException(impossible);
        }
    }
}
