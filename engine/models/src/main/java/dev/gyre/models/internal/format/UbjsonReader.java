package dev.gyre.models.internal.format;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads Universal Binary JSON, in which MLflow saves XGBoost's models. Numbers are big-endian.
 *
 * <pre>
 * value      | marker: 1 | what the marker calls for |
 * string     | length, as an integer value | UTF-8 |
 * container  | [ or { | $ marker of all elements (optional) | # count (optional) | elements | ] or } unless counted |
 * </pre>
 */
final class UbjsonReader {
    private static final int NONE = -1;

    private final ByteBuffer in;

    UbjsonReader(byte[] file) {
        in = ByteBuffer.wrap(file);
    }

    Document read() {
        try {
            return Document.of(value(in.get(), 0));
        } catch (BufferUnderflowException e) {
            throw InvalidModel.damaged("its UBJSON breaks off");
        }
    }

    private @Nullable Object value(int marker, int depth) {
        return switch (marker) {
            case '{', '[' -> container(marker == '{', depth + 1);
            case 'S' -> string();
            case 'Z' -> null;
            default -> Double.valueOf(number(marker));
        };
    }

    private double number(int marker) {
        return switch (marker) {
            case 'T' -> 1;
            case 'F' -> 0;
            case 'i' -> in.get();
            case 'U', 'C' -> Byte.toUnsignedInt(in.get());
            case 'I' -> in.getShort();
            case 'l' -> in.getInt();
            case 'L' -> (double) in.getLong();
            case 'd' -> in.getFloat();
            case 'D' -> in.getDouble();
            default -> throw InvalidModel.damaged("its UBJSON has an unknown marker before byte " + in.position());
        };
    }

    private Object container(boolean named, int depth) {
        if (depth > Document.DEEPEST_NESTING) {
            throw InvalidModel.damaged("its UBJSON is nested too deeply");
        }
        int marker = accept('$') ? in.get() : NONE;
        if (marker == 'T' || marker == 'F' || marker == 'Z') {
            throw InvalidModel.damaged("its UBJSON has a list of elements that take no room");
        }
        int count = accept('#') ? length() : NONE;
        Map<String, @Nullable Object> fields = new HashMap<>();
        Document.Elements elements = new Document.Elements();
        for (int i = 0; count == NONE ? !accept(named ? '}' : ']') : i < count; i++) {
            String name = named ? string() : "";
            Object element = value(marker == NONE ? in.get() : marker, depth);
            if (named) {
                fields.put(name, element);
            } else {
                elements.add(element);
            }
        }
        return named ? fields : elements.finish();
    }

    private String string() {
        byte[] text = new byte[length()];
        in.get(text);
        return new String(text, StandardCharsets.UTF_8);
    }

    private int length() {
        double length = number(in.get());
        if (!(length >= 0 && length <= in.remaining())) {
            throw new BufferUnderflowException();
        }
        return (int) length;
    }

    private boolean accept(char marker) {
        boolean found = in.hasRemaining() && in.get(in.position()) == marker;
        if (found) {
            in.get();
        }
        return found;
    }
}
