package dev.gyre.models.internal.format;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.StreamReadConstraints;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.json.JsonReadFeature;

/** Reads JSON as XGBoost means it: a fraction is a 32-bit float, which may be NaN, and a truth value is 1 or 0. */
public final class JsonReader {
    private static final JsonFactory FACTORY = JsonFactory.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(Document.DEEPEST_NESTING)
                    .build())
            .build();

    private JsonReader() {}

    public static Document read(byte[] json) {
        try (JsonParser parser = FACTORY.createParser(ObjectReadContext.empty(), json)) {
            return Document.of(parser.nextToken() == null ? null : value(parser));
        } catch (JacksonException e) {
            throw InvalidModel.damaged("its JSON breaks off or goes wrong (%s)"
                    .formatted(e.getOriginalMessage().lines().findFirst().orElse("")));
        }
    }

    private static @Nullable Object value(JsonParser parser) {
        return switch (parser.currentToken()) {
            case START_OBJECT -> object(parser);
            case START_ARRAY -> array(parser);
            case VALUE_STRING -> parser.getString();
            case VALUE_NUMBER_FLOAT -> Double.valueOf(parser.getFloatValue());
            case VALUE_NUMBER_INT -> Double.valueOf(parser.getDoubleValue());
            case VALUE_TRUE -> Double.valueOf(1);
            case VALUE_FALSE -> Double.valueOf(0);
            default -> null;
        };
    }

    private static Object object(JsonParser parser) {
        Map<String, @Nullable Object> fields = new HashMap<>();
        for (String name = parser.nextName(); name != null; name = parser.nextName()) {
            parser.nextToken();
            fields.put(name, value(parser));
        }
        return fields;
    }

    private static Object array(JsonParser parser) {
        Document.Elements elements = new Document.Elements();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            elements.add(value(parser));
        }
        return elements.finish();
    }
}
