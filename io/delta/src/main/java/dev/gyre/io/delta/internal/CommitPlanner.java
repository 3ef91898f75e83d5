package dev.gyre.io.delta.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.gyre.api.DataType;
import dev.gyre.api.GyreException;
import dev.gyre.io.parquet.internal.SchemaJson;
import dev.gyre.io.parquet.internal.StoredColumns;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** Works out the actions that put a staged commit on top of one version of a table, or refuses it. */
record CommitPlanner(DeltaLog log, DeltaVersion base, StagedCommit commit) {

    static List<DeltaLog.Action> adds(StagedCommit commit) {
        return commit.files().stream()
                .map(file -> new DeltaLog.Action("add", file.add()))
                .toList();
    }

    List<DeltaLog.Action> actions() throws IOException {
        List<DeltaLog.Action> actions = new ArrayList<>(check());
        if (commit.replace()) {
            long nowMillis = System.currentTimeMillis();
            for (ObjectNode file : log.files(base)) {
                file.retain("path", "size", "partitionValues", "deletionVector", "baseRowId", "defaultRowCommitVersion")
                        .put("dataChange", true)
                        .put("deletionTimestamp", nowMillis)
                        .put("extendedFileMetadata", true);
                actions.add(new DeltaLog.Action("remove", file));
            }
        }
        actions.addAll(adds(commit));
        return actions;
    }

    /** Fails unless the table can take the commit, and gives the actions that change its definition for it. */
    List<DeltaLog.Action> check() throws IOException {
        log.requireWritable(base);
        if (!base.columnMapping().equals("none")) {
            throw new GyreException(
                    "DELTA_UNSUPPORTED_FEATURES",
                    "%s has column mapping, which Gyre reads but does not write. Write to another table."
                            .formatted(log.location()));
        }
        if (commit.replace() && base.isEnabled("delta.appendOnly")) {
            throw new GyreException(
                    "DELTA_CANNOT_MODIFY_APPEND_ONLY",
                    "%s has the property delta.appendOnly, so it cannot be overwritten.".formatted(log.location()));
        }
        JsonNode schema = newSchema();
        if (schema.equals(base.schema()) && commit.partitionColumns().equals(base.partitionColumns())) {
            return List.of();
        }
        ObjectNode metadata = base.metadata().deepCopy().put("schemaString", schema.toString());
        commit.partitionColumns().forEach(metadata.putArray("partitionColumns")::add);
        DeltaLog.Action definition = new DeltaLog.Action("metaData", metadata);
        Set<DataType> types = new HashSet<>();
        StoredColumns.forEach(commit.columns(), field -> types.add(field.dataType()));
        JsonNode protocol =
                types.contains(DataType.TIMESTAMP_NTZ) ? Kernel.protocolWith(base.snapshot(), "timestampNtz") : null;
        return protocol == null ? List.of(definition) : List.of(new DeltaLog.Action("protocol", protocol), definition);
    }

    private JsonNode newSchema() {
        if (commit.changeSchema() == StagedCommit.SchemaChange.OVERWRITE) {
            TableSchemas.requireValid(commit.columns());
            return SchemaJson.of(commit.columns());
        }
        if (!commit.partitionColumns().equals(base.partitionColumns())) {
            throw new GyreException(
                    "DELTA_METADATA_MISMATCH",
                    "%s is partitioned by %s, not by %s. Leave out partitionBy, or overwrite the table with overwriteSchema."
                            .formatted(log.location(), base.partitionColumns(), commit.partitionColumns()));
        }
        if (!TableSchemas.conform(commit.columns(), base.schema(), "").equals(commit.columns())) {
            throw new GyreException(
                    "DELTA_METADATA_CHANGED",
                    "Another writer changed the columns of %s while rows for it were being written. Write them again."
                            .formatted(log.location()));
        }
        JsonNode schema = base.schema().deepCopy();
        List<String> added = TableSchemas.addMissing(commit.columns(), schema, "");
        if (!added.isEmpty() && commit.changeSchema() == StagedCommit.SchemaChange.NONE) {
            throw new GyreException(
                    "DELTA_METADATA_MISMATCH",
                    "%s lacks the columns %s. Set mergeSchema to true to add them, or leave them out."
                            .formatted(log.location(), added));
        }
        return schema;
    }
}
