package dev.gyre.io.delta.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.gyre.api.GyreException;
import dev.gyre.api.StructField;
import dev.gyre.api.StructType;
import dev.gyre.connector.ConnectorContext;
import dev.gyre.connector.SplitReader;
import dev.gyre.io.internal.Contexts;
import dev.gyre.io.internal.file.DataFile;
import dev.gyre.io.internal.file.FileMetadata;
import dev.gyre.io.internal.file.Locations;
import dev.gyre.io.internal.file.PartitionedReader;
import dev.gyre.io.internal.file.Partitions;
import dev.gyre.io.parquet.internal.ParquetRows;
import dev.gyre.operators.internal.row.Values;
import dev.gyre.storage.Storage;
import java.io.IOException;
import java.net.URLDecoder;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.LongPredicate;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the rows of a table's data files, as rows with these columns. */
record DataFiles(DeltaLog log, ConnectorContext context, StructType columns) {
    private static final Pattern ABSOLUTE = Pattern.compile("(?s)/.*|[A-Za-z][A-Za-z0-9+.-]*:/.*");

    /** A path below the table as the log spells it, which is as a URI. */
    static String encode(String path) {
        StringBuilder uri = new StringBuilder();
        for (byte next : path.getBytes(UTF_8)) {
            if (next > 0 && (Character.isLetterOrDigit(next) || "/=-._".indexOf(next) >= 0)) {
                uri.append((char) next);
            } else {
                uri.append('%').append(HexFormat.of().withUpperCase().toHexDigits(next));
            }
        }
        return uri.toString();
    }

    /** The rows of an {@code add} action, less those of its deletion vector, and with its partition values. */
    SplitReader read(JsonNode add, Projection projection) throws IOException {
        int maxRowBytes = Contexts.settings(context).maxRowBytes();
        Storage.Entry file = file(add);
        return FileMetadata.addTo(rows(add, file, projection, maxRowBytes), columns, file, maxRowBytes);
    }

    private SplitReader rows(JsonNode add, Storage.Entry file, Projection projection, int maxRowBytes)
            throws IOException {
        StructType schema = projection.stored();
        LongPredicate deleted =
                add.hasNonNull("deletionVector") ? log.deletedRows(add.get("deletionVector")) : index -> false;
        Map<String, JsonNode> texts = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        add.path("partitionValues").forEachEntry(texts::put);
        SplitReader data = new ParquetRows(
                new DataFile(context.storage(file.location()), file.location(), file.sizeBytes()),
                Partitions.without(schema, texts.keySet()),
                projection.namesById(),
                deleted,
                maxRowBytes);
        if (texts.isEmpty()) {
            return data;
        }
        boolean[] constant = new boolean[schema.size()];
        List<@Nullable Object> values = new ArrayList<>();
        for (int i = 0; i < constant.length; i++) {
            StructField column = schema.field(i);
            constant[i] = texts.containsKey(column.name());
            JsonNode text = texts.get(column.name());
            values.add(
                    text == null
                            ? null
                            : PartitionValues.parse(
                                    column.name(), text.textValue(), column.dataType(), context.zone()));
        }
        return new PartitionedReader(schema, constant, Values.row(schema, values), data, maxRowBytes);
    }

    private Storage.Entry file(JsonNode add) throws IOException {
        String uri = add.path("path").asText();
        String path = URLDecoder.decode(uri.replace("+", "%2B"), UTF_8);
        String location =
                ABSOLUTE.matcher(uri).matches() ? Locations.absolute(path) : Locations.child(log.location(), path);
        Storage.Entry entry = context.storage(location).stat(location);
        if (entry == null) {
            throw new GyreException(
                    "FAILED_READ_FILE.FILE_NOT_EXIST",
                    "The table's log names %s, which is gone, as after a VACUUM. Put it back, or read a later version."
                            .formatted(location));
        }
        return new Storage.Entry(
                location, false, entry.sizeBytes(), add.path("modificationTime").asLong());
    }
}
