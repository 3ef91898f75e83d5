package dev.gyre.io.delta.internal;

import dev.gyre.api.GyreException;
import dev.gyre.connector.ConnectorContext;
import dev.gyre.connector.Options;
import dev.gyre.connector.OutputMode;
import dev.gyre.io.internal.SaveMode;
import dev.gyre.io.internal.file.Locations;
import dev.gyre.io.internal.file.Partitioner;
import dev.gyre.io.parquet.internal.ParquetEncoder;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/**
 * The options of a write.
 *
 * @param replace whether each commit takes the place of the table's rows
 * @param properties those of a table that the write creates
 */
record WriteOptions(
        String location,
        SaveMode saveMode,
        boolean replace,
        StagedCommit.SchemaChange changeSchema,
        List<String> partitionBy,
        long maxRecordsPerFile,
        ParquetEncoder.Compression compression,
        Map<String, String> properties) {
    private static final String PROPERTY_PREFIX = "delta.";
    private static final List<String> KEYS = List.of(
            "path", "saveMode", "partitionBy", "mergeSchema", "overwriteSchema", "maxRecordsPerFile", "compression");

    static WriteOptions of(OutputMode mode, ConnectorContext context) {
        Options options = context.options();
        Map<String, String> properties = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        properties.putAll(options.asMap());
        properties.keySet().removeIf(key -> !key.startsWith(PROPERTY_PREFIX));
        options.without(properties.keySet()).allowOnly(KEYS);
        if (!properties.getOrDefault(DeltaVersion.COLUMN_MAPPING, "none").equalsIgnoreCase("none")) {
            throw options.invalid(DeltaVersion.COLUMN_MAPPING, "none, since Gyre does not write mapped columns");
        }
        if (mode == OutputMode.UPDATE) {
            throw new GyreException(
                    "DELTA_UNSUPPORTED_OUTPUT_MODE",
                    "A Delta table cannot take the output mode update. Use append or complete.");
        }
        SaveMode saveMode = SaveMode.of(context);
        boolean replace = mode == OutputMode.COMPLETE || saveMode == SaveMode.OVERWRITE;
        return new WriteOptions(
                Locations.of(options),
                saveMode,
                replace,
                changeSchema(options, replace),
                Partitioner.columns(options),
                options.getPositive("maxRecordsPerFile", Long.MAX_VALUE),
                ParquetEncoder.Compression.of(options),
                Map.copyOf(properties));
    }

    private static StagedCommit.SchemaChange changeSchema(Options options, boolean replace) {
        boolean merge = options.getBoolean("mergeSchema", false);
        if (options.getBoolean("overwriteSchema", false) && replace) {
            return StagedCommit.SchemaChange.OVERWRITE;
        }
        return merge ? StagedCommit.SchemaChange.MERGE : StagedCommit.SchemaChange.NONE;
    }
}
