package dev.gyre.io.parquet.internal;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.gyre.api.ArrayType;
import dev.gyre.api.DataType;
import dev.gyre.api.GyreException;
import dev.gyre.api.MapType;
import dev.gyre.api.StructField;
import dev.gyre.api.StructType;
import java.util.Locale;
import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Types in the JSON that Spark keeps in a Parquet footer, and Delta in its log. */
public final class SchemaJson {
    public static final ObjectMapper JSON = new ObjectMapper();

    private static final Map<DataType, String> OWN_NAMES = Map.of(
            DataType.TINYINT, "byte", DataType.SMALLINT, "short", DataType.INT, "integer", DataType.BIGINT, "long");
    private static final Pattern SQL_NAMES = Pattern.compile(
            "void|boolean|float|double|string|binary|date|timestamp(_ntz)?|decimal\\(\\d+, ?\\d+\\)|interval [a-z]+( to [a-z]+)?");
    private static final Pattern STRING_NAMES = Pattern.compile("(var)?char\\(\\d+\\)");

    private SchemaJson() {}

    public static JsonNode parse(String text) throws JsonProcessingException {
        return JSON.readTree(text);
    }

    /** Everything in it may be null, as in whatever Spark writes. */
    public static JsonNode of(DataType type) {
        ObjectNode node = JSON.createObjectNode();
        if (type instanceof StructType struct) {
            ArrayNode fields = node.put("type", "struct").putArray("fields");
            struct.fields().forEach(field -> fields.add(of(field)));
            return node;
        } else if (type instanceof ArrayType array) {
            node.put("type", "array").set("elementType", of(array.elementType()));
            return node.put("containsNull", true);
        } else if (type instanceof MapType map) {
            node.put("type", "map").set("keyType", of(map.keyType()));
            node.set("valueType", of(map.valueType()));
            return node.put("valueContainsNull", true);
        }
        return node.textNode(OWN_NAMES.getOrDefault(type, type.sql().toLowerCase(Locale.ROOT)));
    }

    public static ObjectNode of(StructField field) {
        ObjectNode node = JSON.createObjectNode().put("name", field.name());
        node.set("type", of(field.dataType()));
        node.put("nullable", true).putObject("metadata");
        return node;
    }

    /** The type, with each field under the name that the function gives it. */
    public static DataType type(JsonNode node, Function<JsonNode, String> naming) {
        String name = node.isTextual() ? node.asText() : node.path("type").asText();
        return switch (name) {
            case "struct" ->
                new StructType(node.path("fields")
                        .valueStream()
                        .map(field -> new StructField(naming.apply(field), type(field.path("type"), naming)))
                        .toList());
            case "array" -> new ArrayType(type(node.path("elementType"), naming));
            case "map" -> new MapType(type(node.path("keyType"), naming), type(node.path("valueType"), naming));
            case "udt" -> type(node.path("sqlType"), naming);
            default -> single(name);
        };
    }

    public static DataType type(JsonNode node) {
        return type(node, SchemaJson::name);
    }

    public static String name(JsonNode field) {
        return field.path("name").asText();
    }

    private static DataType single(String name) {
        for (Map.Entry<DataType, String> own : OWN_NAMES.entrySet()) {
            if (own.getValue().equals(name)) {
                return own.getKey();
            }
        }
        if (STRING_NAMES.matcher(name).matches()) {
            return DataType.STRING;
        }
        if (!SQL_NAMES.matcher(name).matches()) {
            throw new GyreException(
                    "UNSUPPORTED_DATATYPE",
                    "Gyre has no type %s. Declare a schema without that column.".formatted(name));
        }
        return DataType.fromDDL(name);
    }
}
