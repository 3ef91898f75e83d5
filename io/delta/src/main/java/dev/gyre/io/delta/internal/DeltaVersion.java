package dev.gyre.io.delta.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.gyre.io.parquet.internal.SchemaJson;
import io.delta.kernel.Snapshot;
import java.io.IOException;
import java.util.List;
import java.util.Locale;

/** A table as one commit left it. The schema is the log's JSON, with all that Gyre's types do not say. */
record DeltaVersion(Snapshot snapshot, ObjectNode metadata, JsonNode schema) {
    static final String COLUMN_MAPPING = "delta.columnMapping.mode";

    static DeltaVersion of(Snapshot snapshot) throws IOException {
        ObjectNode metadata = Kernel.metadata(snapshot);
        return new DeltaVersion(
                snapshot,
                metadata,
                SchemaJson.parse(metadata.path("schemaString").asText()));
    }

    long number() {
        return snapshot.getVersion();
    }

    /** Drawn when the table is created, so that another table at the same path has another. */
    String tableId() {
        return metadata.path("id").asText();
    }

    List<String> partitionColumns() {
        return snapshot.getPartitionColumnNames();
    }

    boolean isEnabled(String property) {
        return Boolean.parseBoolean(snapshot.getTableProperties().get(property));
    }

    /** How files name their columns: {@code none} for as the table does, or else {@code name} or {@code id}. */
    String columnMapping() {
        return snapshot.getTableProperties()
                .getOrDefault(COLUMN_MAPPING, "none")
                .toLowerCase(Locale.ROOT);
    }
}
