package dev.gyre.io.delta.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.gyre.io.internal.file.Locations;
import dev.gyre.io.parquet.internal.SchemaJson;
import dev.gyre.storage.Storage;
import io.delta.kernel.Snapshot;
import io.delta.kernel.data.FilteredColumnarBatch;
import io.delta.kernel.data.Row;
import io.delta.kernel.defaults.engine.DefaultEngine;
import io.delta.kernel.defaults.engine.DefaultParquetHandler;
import io.delta.kernel.defaults.internal.json.JsonUtils;
import io.delta.kernel.engine.Engine;
import io.delta.kernel.engine.MetricsReporter;
import io.delta.kernel.engine.ParquetHandler;
import io.delta.kernel.internal.InternalScanFileUtils;
import io.delta.kernel.internal.actions.DeletionVectorDescriptor;
import io.delta.kernel.internal.actions.Protocol;
import io.delta.kernel.internal.actions.SingleAction;
import io.delta.kernel.internal.deletionvectors.DeletionVectorUtils;
import io.delta.kernel.internal.tablefeatures.TableFeatures;
import io.delta.kernel.internal.types.DataTypeJsonSerDe;
import io.delta.kernel.internal.util.Utils;
import io.delta.kernel.types.StructType;
import io.delta.kernel.utils.CloseableIterator;
import java.io.IOException;
import java.util.List;
import java.util.UUID;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/**
 * All that Gyre takes from Delta Kernel's internal packages, so that a new Kernel can break no other class. Elsewhere,
 * an action is the JSON that Delta's protocol gives for it.
 */
final class Kernel {
    private Kernel() {}

    static Engine engine(Storage storage) {
        StorageFiles files = new StorageFiles(storage);
        ParquetHandler parquet = new DefaultParquetHandler(files) {
            /** Kernel closes a checkpoint with a valid footer even if it fails halfway, so it writes a draft. */
            @Override
            public void writeParquetFileAtomically(String location, CloseableIterator<FilteredColumnarBatch> data)
                    throws IOException {
                String draft = Locations.child(Locations.parent(location), "." + UUID.randomUUID() + ".tmp");
                try {
                    super.writeParquetFileAtomically(draft, data);
                    if (storage.stat(location) == null) {
                        storage.move(draft, location);
                    }
                } finally {
                    storage.delete(draft);
                }
            }
        };
        return new DefaultEngine(files) {
            @Override
            public ParquetHandler getParquetHandler() {
                return parquet;
            }

            @Override
            public List<MetricsReporter> getMetricsReporters() {
                return List.of();
            }
        };
    }

    static <T> CloseableIterator<T> iterator(List<T> items) {
        return Utils.toCloseableIterator(items.iterator());
    }

    static StructType schema(JsonNode schema) {
        return DataTypeJsonSerDe.deserializeStructType(schema.toString());
    }

    /** An action of a kind such as {@code add}, as a transaction takes it. */
    static Row action(String kind, JsonNode body) {
        return JsonUtils.rowFromJson(
                SchemaJson.JSON.createObjectNode().set(kind, body).toString(), SingleAction.FULL_SCHEMA);
    }

    /** The {@code add} action of a row that a scan gave. */
    static ObjectNode addOf(Row scanFile) throws IOException {
        return json(scanFile.getStruct(InternalScanFileUtils.ADD_FILE_ORDINAL));
    }

    static ObjectNode metadata(Snapshot snapshot) throws IOException {
        return json(snapshot.getMetadata().toRow());
    }

    /** The table's protocol with a feature added, or null if it has that already. */
    static @Nullable ObjectNode protocolWith(Snapshot snapshot, String featureName) throws IOException {
        Protocol protocol = snapshot.getProtocol();
        var feature = TableFeatures.getTableFeature(featureName);
        return protocol.supportsFeature(feature)
                ? null
                : json(protocol.merge(new Protocol(feature.minReaderVersion(), feature.minWriterVersion())
                                .withFeature(feature))
                        .toRow());
    }

    /** Throws if the table asks of its writers what Kernel cannot do. */
    static void requireWritable(Snapshot snapshot) {
        TableFeatures.validateKernelCanWriteToTable(snapshot.getProtocol(), snapshot.getMetadata(), snapshot.getPath());
    }

    /** The indexes of the rows that a deletion vector takes out of its file. */
    static LongPredicate deletedRows(Engine engine, String table, JsonNode vector) {
        DeletionVectorDescriptor descriptor = DeletionVectorDescriptor.fromRow(
                JsonUtils.rowFromJson(vector.toString(), DeletionVectorDescriptor.READ_SCHEMA));
        return DeletionVectorUtils.loadNewDvAndBitmap(engine, table, descriptor)._2::contains;
    }

    private static ObjectNode json(Row row) throws IOException {
        return (ObjectNode) SchemaJson.parse(JsonUtils.rowToJson(row));
    }
}
