package dev.gyre.io.delta.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.gyre.api.ArrayType;
import dev.gyre.api.DataType;
import dev.gyre.api.GyreException;
import dev.gyre.api.MapType;
import dev.gyre.api.StructField;
import dev.gyre.api.StructType;
import dev.gyre.io.parquet.internal.SchemaJson;
import dev.gyre.io.parquet.internal.StoredColumns;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A query's columns as a version of a table stores them.
 *
 * @param stored the same columns under the names that files and partition values use
 * @param namesById those names by field id if files are to be matched by id, and else empty
 * @param unread the table's columns and fields that the query does not have
 */
record Projection(StructType stored, Map<Integer, String> namesById, List<String> unread) {

    /** Fails unless the version has each column, with the same type. */
    static Projection of(StructType columns, DeltaVersion version, String location) {
        Matching matching = new Matching(version, location);
        StructType stored = matching.struct(columns, version.schema(), "");
        return new Projection(stored, matching.namesById, matching.unread);
    }

    private static final class Matching {
        private final DeltaVersion version;
        private final String location;
        private final Map<Integer, String> namesById = new HashMap<>();
        private final List<String> unread = new ArrayList<>();

        Matching(DeltaVersion version, String location) {
            this.version = version;
            this.location = location;
        }

        StructType struct(StructType wanted, JsonNode held, String prefix) {
            List<StructField> fields = new ArrayList<>();
            for (StructField field : wanted.fields()) {
                JsonNode match = TableSchemas.field(held, field.name());
                if (match == null) {
                    throw changed("has no column " + prefix + field.name());
                }
                fields.add(new StructField(
                        storedName(match), type(field.dataType(), match.path("type"), prefix + field.name())));
            }
            held.path("fields")
                    .valueStream()
                    .map(SchemaJson::name)
                    .filter(name -> StoredColumns.indexOf(wanted, name) < 0)
                    .forEach(name -> unread.add(prefix + name));
            return new StructType(fields);
        }

        private String storedName(JsonNode field) {
            if (version.columnMapping().equals("none")) {
                return SchemaJson.name(field);
            }
            String name = field.path("metadata")
                    .path("delta.columnMapping.physicalName")
                    .asText();
            if (version.columnMapping().equals("id")) {
                namesById.put(
                        field.path("metadata").path("delta.columnMapping.id").asInt(), name);
            }
            return name;
        }

        private DataType type(DataType wanted, JsonNode held, String path) {
            if (wanted instanceof StructType struct && held.has("fields")) {
                return struct(struct, held, path + ".");
            } else if (wanted instanceof ArrayType array && held.has("elementType")) {
                return new ArrayType(type(array.elementType(), held.get("elementType"), path));
            } else if (wanted instanceof MapType map && held.has("keyType")) {
                return new MapType(
                        type(map.keyType(), held.get("keyType"), path),
                        type(map.valueType(), held.get("valueType"), path));
            } else if (!SchemaJson.type(held).equals(wanted)) {
                throw changed("holds %s as %s, not %s"
                        .formatted(path, SchemaJson.type(held).sql(), wanted.sql()));
            }
            return wanted;
        }

        private GyreException changed(String difference) {
            return new GyreException(
                    "DELTA_SCHEMA_CHANGED",
                    "Version %d of %s %s. Build the query again on the table's present columns."
                            .formatted(version.number(), location, difference));
        }
    }
}
