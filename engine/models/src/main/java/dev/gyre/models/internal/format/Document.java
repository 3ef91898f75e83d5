package dev.gyre.models.internal.format;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.DoubleStream;
import org.jspecify.annotations.Nullable;

/**
 * An object of JSON, UBJSON or YAML. A list of numbers is a {@code double[]}, so that a large model is not boxed. A
 * field that is absent or of another kind is refused as damage.
 */
public record Document(Map<?, ?> fields) {
    static final int DEEPEST_NESTING = 32;

    public static Document of(@Nullable Object value) {
        if (value instanceof Map<?, ?> fields) {
            return new Document(fields);
        }
        throw InvalidModel.damaged("an object is missing");
    }

    public boolean has(String name) {
        return fields.get(name) != null;
    }

    public Document object(String name) {
        return new Document(field(name, Map.class));
    }

    public String text(String name) {
        return field(name, String.class);
    }

    public String text(String name, String otherwise) {
        return has(name) ? text(name) : otherwise;
    }

    public List<?> list(String name) {
        return !has(name) || (fields.get(name) instanceof double[] none && none.length == 0)
                ? List.of()
                : field(name, List.class);
    }

    double[] numbers(String name) {
        return has(name) ? field(name, double[].class) : new double[0];
    }

    double[] numbers(String name, int count) {
        return Numbers.counted(name, numbers(name), count);
    }

    private <T> T field(String name, Class<T> kind) {
        Object value = fields.get(name);
        if (!kind.isInstance(value)) {
            throw InvalidModel.damaged(
                    "its field %s is %s".formatted(name, value == null ? "missing" : "of the wrong kind"));
        }
        return kind.cast(value);
    }

    /** Collects the elements of a list, as numbers for as long as all are. */
    static final class Elements {
        private final DoubleStream.Builder numbers = DoubleStream.builder();
        private final List<@Nullable Object> others = new ArrayList<>();

        void add(@Nullable Object element) {
            if (element instanceof Double number) {
                numbers.add(number);
            } else {
                others.add(element);
            }
        }

        Object finish() {
            return others.isEmpty() ? numbers.build().toArray() : others;
        }
    }
}
