package dev.gyre.io.delta.internal;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.gyre.api.GyreException;
import dev.gyre.connector.Split;
import dev.gyre.io.parquet.internal.SchemaJson;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * One data file at its place in a table's history. All splits of a table have one key, so a checkpoint keeps only the
 * last, however many files have been read.
 *
 * <pre>
 * {"table": id, "version": 7, "snapshot": false, "index": 0, "last": true, "file": {...}}
 * </pre>
 *
 * @param snapshot whether the file is one of all those of the version, and not of those that its commit added
 * @param last whether the version has no further file
 * @param file part of its {@code add} action, or null for a split without rows that only fixes where a stream starts
 */
record FileSplit(
        String tableId,
        long version,
        boolean snapshot,
        int index,
        boolean last,
        @Nullable JsonNode file) {
    static final Comparator<FileSplit> ORDER =
            Comparator.comparingLong(FileSplit::version).thenComparingInt(FileSplit::index);

    static final FileSplit BEFORE_ANY_TABLE = new FileSplit("", -1, false, 0, true, null);

    static List<FileSplit> of(String tableId, long version, boolean snapshot, List<ObjectNode> adds) {
        return IntStream.range(0, adds.size())
                .mapToObj(index -> new FileSplit(
                        tableId,
                        version,
                        snapshot,
                        index,
                        index == adds.size() - 1,
                        adds.get(index)
                                .retain("path", "size", "modificationTime", "partitionValues", "deletionVector")))
                .toList();
    }

    static FileSplit of(Split split) {
        try {
            JsonNode node = SchemaJson.parse(split.extent());
            return new FileSplit(
                    node.path("table").asText(),
                    node.path("version").asLong(),
                    node.path("snapshot").asBoolean(),
                    node.path("index").asInt(),
                    node.path("last").asBoolean(),
                    node.hasNonNull("file") ? node.get("file") : null);
        } catch (JsonProcessingException e) {
            throw new GyreException(
                    "INVALID_SPLIT", "'%s' is not a part of the table %s.".formatted(split.extent(), split.key()), e);
        }
    }

    Split split(String location) {
        ObjectNode node = SchemaJson.JSON
                .createObjectNode()
                .put("table", tableId)
                .put("version", version)
                .put("snapshot", snapshot)
                .put("index", index)
                .put("last", last);
        return new Split(location, node.set("file", file).toString());
    }

    long sizeBytes() {
        return file == null ? 0 : file.path("size").asLong();
    }
}
