package dev.gyre.operators.internal.json;

import dev.gyre.api.ArrayType;
import dev.gyre.api.DataType;
import dev.gyre.api.GyreException;
import dev.gyre.api.StructField;
import dev.gyre.api.StructType;
import dev.gyre.operators.internal.Settings;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.text.FormatOptions;
import dev.gyre.operators.internal.text.TextTypes;
import dev.gyre.operators.internal.text.ValueFormats;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Finds the type of JSON values, as Spark does: fields in name order, and a string wherever types disagree. */
public final class JsonTypes {
    public static final List<String> KEYS = List.of("primitivesAsString", "prefersDecimal", "inferTimestamp");

    /** More fields than this in one object are keys of a map, and would make every row huge. */
    private static final int MAX_FIELDS = 20_000;

    private final JsonCursor json;
    private final TextTypes textTypes;
    private final boolean primitivesAsString;
    private final boolean prefersDecimal;
    private final boolean inferTimestamp;
    private final Shape root = new Shape();

    public JsonTypes(FormatOptions options, Settings settings) {
        json = new JsonCursor(JsonSyntax.of(options), settings);
        textTypes = new TextTypes(ValueFormats.of(options, settings));
        primitivesAsString = options.flag("primitivesAsString", false);
        prefersDecimal = options.flag("prefersDecimal", false);
        inferTimestamp = options.flag("inferTimestamp", false);
    }

    /** Takes in the first value of the text. Malformed text gives false, and changes nothing. */
    public boolean add(Slice text) {
        try {
            json.skip(json.wrap(text).value());
        } catch (MalformedJsonException e) {
            return false;
        }
        add(root, json.wrap(text).value());
        return true;
    }

    /** The type that holds all the values so far. */
    public DataType type() {
        return Objects.requireNonNullElse(root.type(), new StructType());
    }

    private void add(Shape shape, JsonToken token) {
        switch (token) {
            case OBJECT -> {
                shape.object = true;
                for (boolean more = json.firstField(); more; more = json.nextField()) {
                    add(shape.field(json.text().toString()), json.value());
                }
            }
            case ARRAY -> {
                Shape element = shape.element();
                for (boolean more = json.firstElement(); more; more = json.nextElement()) {
                    add(element, json.value());
                }
            }
            case NULL -> {}
            default -> shape.scalar = TextTypes.widen(shape.scalar, scalar(token));
        }
    }

    private DataType scalar(JsonToken token) {
        if (token == JsonToken.STRING) {
            if (json.text().length() == 0) {
                return DataType.VOID;
            }
            return inferTimestamp && textTypes.isTimestamp(json.text()) ? DataType.TIMESTAMP : DataType.STRING;
        }
        if (primitivesAsString) {
            return DataType.STRING;
        }
        return switch (token) {
            case INTEGER ->
                TextTypes.widen(
                        DataType.BIGINT, TextTypes.ofWholeNumber(json.text().toString()));
            case FRACTION -> prefersDecimal ? decimal(json.text().toString()) : DataType.DOUBLE;
            default -> DataType.BOOLEAN;
        };
    }

    private static DataType decimal(String text) {
        if (!text.matches("-?[\\d.]{1,50}([eE][-+]?\\d{1,3})?")) {
            return DataType.DOUBLE;
        }
        BigDecimal number = new BigDecimal(text);
        return TextTypes.decimal(Math.max(0, number.precision() - number.scale()), Math.max(0, number.scale()));
    }

    /** All that has been seen at one place. */
    private static final class Shape {
        final Map<String, Shape> fields = new TreeMap<>();
        boolean object;
        DataType scalar = DataType.VOID;

        @Nullable
        Shape element;

        Shape field(String name) {
            if (fields.size() > MAX_FIELDS) {
                throw new GyreException(
                        "UNABLE_TO_INFER_SCHEMA",
                        "The objects have more than %d different names. Declare the schema, with a MAP for them."
                                .formatted(MAX_FIELDS));
            }
            return fields.computeIfAbsent(name, absent -> new Shape());
        }

        Shape element() {
            if (element == null) {
                element = new Shape();
            }
            return element;
        }

        /** Null for objects that never had a field, which Spark leaves out. */
        @Nullable
        DataType type() {
            if ((object ? 1 : 0) + (element != null ? 1 : 0) + (scalar != DataType.VOID ? 1 : 0) > 1) {
                return DataType.STRING;
            }
            if (element != null) {
                DataType elementType = element.type();
                return elementType == null ? null : new ArrayType(elementType);
            }
            if (!object) {
                return TextTypes.settle(scalar);
            }
            List<StructField> kept = new ArrayList<>();
            fields.forEach((name, shape) -> {
                DataType type = shape.type();
                if (type != null && !name.isEmpty()) {
                    kept.add(new StructField(name, type));
                }
            });
            return kept.isEmpty() ? null : new StructType(kept);
        }
    }
}
