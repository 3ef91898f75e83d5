package dev.gyre.io.delta.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.gyre.api.GyreException;
import dev.gyre.api.StructType;
import dev.gyre.io.parquet.internal.SchemaJson;
import java.io.IOException;
import java.util.List;

/**
 * What one epoch is to commit. It is kept in the checkpoint, and says all that a changed query needs to finish it.
 *
 * <pre>
 * {"format": 1, "schema": {...}, "partitionColumns": [...], "replace": false, "changeSchema": "MERGE",
 *  "files": [{"hidden": name, "path": below the table, "add": action}, ...]}
 * </pre>
 *
 * @param columns those that the rows had, partition columns among them
 * @param replace whether the files take the place of all that the table holds
 */
record StagedCommit(
        StructType columns,
        List<String> partitionColumns,
        boolean replace,
        SchemaChange changeSchema,
        List<StagedFile> files) {
    private static final int FORMAT = 1;

    /** What may become of the table's columns. */
    enum SchemaChange {
        NONE,
        MERGE,
        OVERWRITE
    }

    record StagedFile(String hiddenName, String path, JsonNode add) {}

    StagedCommit withFiles(List<StagedFile> staged) {
        return new StagedCommit(columns, partitionColumns, replace, changeSchema, staged);
    }

    byte[] toBytes() throws IOException {
        ObjectNode node = SchemaJson.JSON
                .createObjectNode()
                .put("format", FORMAT)
                .put("replace", replace)
                .put("changeSchema", changeSchema.name());
        node.set("schema", SchemaJson.of(columns));
        partitionColumns.forEach(node.putArray("partitionColumns")::add);
        ArrayNode list = node.putArray("files");
        files.forEach(file -> list.addObject()
                .put("hidden", file.hiddenName)
                .put("path", file.path)
                .set("add", file.add));
        return SchemaJson.JSON.writeValueAsBytes(node);
    }

    static StagedCommit of(byte[] bytes) throws IOException {
        JsonNode node = SchemaJson.JSON.readTree(bytes);
        if (node.path("format").asInt() != FORMAT) {
            throw new GyreException(
                    "UNSUPPORTED_FORMAT_VERSION",
                    "The checkpoint holds a Delta commit of format version %s, and this Gyre reads version %d. Use a newer Gyre."
                            .formatted(node.path("format"), FORMAT));
        }
        return new StagedCommit(
                (StructType) SchemaJson.type(node.path("schema")),
                node.path("partitionColumns")
                        .valueStream()
                        .map(JsonNode::asText)
                        .toList(),
                node.path("replace").asBoolean(),
                SchemaChange.valueOf(node.path("changeSchema").asText()),
                node.path("files")
                        .valueStream()
                        .map(file -> new StagedFile(
                                file.path("hidden").asText(), file.path("path").asText(), file.path("add")))
                        .toList());
    }
}
