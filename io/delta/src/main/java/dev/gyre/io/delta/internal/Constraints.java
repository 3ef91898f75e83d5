package dev.gyre.io.delta.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.gyre.api.ArrayType;
import dev.gyre.api.DataType;
import dev.gyre.api.GyreException;
import dev.gyre.api.MapType;
import dev.gyre.api.StructType;
import dev.gyre.io.parquet.internal.SchemaJson;
import dev.gyre.io.parquet.internal.StoredColumns;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.Slice;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Holds rows to what a table's schema asks of their values, which Kernel leaves to the writer. */
final class Constraints {
    private static final Pattern LENGTH = Pattern.compile("(?:var)?char\\((\\d{1,9})\\)");

    private interface Check {
        void on(BinaryRow row, int index);
    }

    private Constraints() {}

    /** Checks {@code NOT NULL} at any depth, and the lengths of {@code VARCHAR} and {@code CHAR} columns. */
    static Consumer<BinaryRow> of(StructType columns, JsonNode held) {
        return Objects.requireNonNullElse(struct(columns, held, ""), row -> {});
    }

    private static @Nullable Consumer<BinaryRow> struct(StructType type, JsonNode held, String path) {
        List<Consumer<BinaryRow>> checks = new ArrayList<>();
        for (JsonNode field : held.path("fields")) {
            String name = TableSchemas.below(path, SchemaJson.name(field));
            int index = StoredColumns.indexOf(type, SchemaJson.name(field));
            boolean nullable = field.path("nullable").asBoolean(true);
            if (index < 0 && !nullable) {
                throw new GyreException(
                        "DELTA_MISSING_NOT_NULL_COLUMN_VALUE",
                        "The table's column %s is NOT NULL, and the query lacks it. Add it.".formatted(name));
            }
            if (index >= 0) {
                Check check = value(type.field(index).dataType(), field.path("type"), nullable, name);
                Matcher length = LENGTH.matcher(field.path("metadata")
                        .path("__CHAR_VARCHAR_TYPE_STRING")
                        .asText());
                Stream.of(check, length.matches() ? length(Integer.parseInt(length.group(1)), name) : null)
                        .filter(Objects::nonNull)
                        .forEach(each -> checks.add(row -> each.on(row, index)));
            }
        }
        return checks.stream().reduce(Consumer::andThen).orElse(null);
    }

    private static @Nullable Check value(DataType type, JsonNode held, boolean nullable, String path) {
        Consumer<Slice> inside = inside(type, held, path);
        if (nullable && inside == null) {
            return null;
        }
        Slice view = new Slice();
        return (row, index) -> {
            if (row.isNull(index) && !nullable) {
                throw new GyreException(
                        "DELTA_NOT_NULL_CONSTRAINT_VIOLATED",
                        "The table allows no null in %s, and a row has one. Filter such rows out, or give them a value."
                                .formatted(path));
            } else if (!row.isNull(index) && inside != null) {
                inside.accept(row.getSlice(index, view));
            }
        };
    }

    private static @Nullable Consumer<Slice> inside(DataType type, JsonNode held, String path) {
        if (type instanceof StructType struct) {
            Consumer<BinaryRow> fields = struct(struct, held, path);
            BinaryRow view = new BinaryRow(struct.size());
            return fields == null ? null : bytes -> fields.accept(view.wrap(bytes));
        } else if (type instanceof ArrayType array) {
            return elements(value(
                    array.elementType(),
                    held.path("elementType"),
                    held.path("containsNull").asBoolean(true),
                    path + ".element"));
        } else if (type instanceof MapType map) {
            Consumer<Slice> values = elements(value(
                    map.valueType(),
                    held.path("valueType"),
                    held.path("valueContainsNull").asBoolean(true),
                    path + ".value"));
            BinaryRow halves = new BinaryRow(2);
            Slice view = new Slice();
            return values == null
                    ? null
                    : bytes -> values.accept(halves.wrap(bytes).getSlice(1, view));
        }
        return null;
    }

    private static @Nullable Consumer<Slice> elements(@Nullable Check element) {
        if (element == null) {
            return null;
        }
        BinaryRow view = new BinaryRow(0);
        return bytes -> {
            view.wrapArray(bytes);
            for (int i = 0; i < view.size(); i++) {
                element.on(view, i);
            }
        };
    }

    private static Check length(int most, String path) {
        Slice view = new Slice();
        return (row, index) -> {
            if (!row.isNull(index)
                    && row.getSlice(index, view).length() > most
                    && view.toString().codePoints().count() > most) {
                throw new GyreException(
                        "DELTA_EXCEED_CHAR_VARCHAR_LIMIT",
                        "The table allows %d characters in %s, and a row has more. Shorten them."
                                .formatted(most, path));
            }
        };
    }
}
