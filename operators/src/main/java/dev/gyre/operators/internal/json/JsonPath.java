package dev.gyre.operators.internal.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gyre.operators.internal.row.SliceBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A path of {@code get_json_object}, such as {@code $.lines[*].qty}. What a wildcard gives follows Spark, which took it
 * from Hive: the first one drops its brackets around a single match, and two in a row flatten.
 */
final class JsonPath {
    private static final Pattern STEP = Pattern.compile("\\.([^.\\[]+)|\\['([^'?]+)']|\\[(\\d{1,18})]|\\[\\*]");
    private static final long EACH = -1;
    private static final long NAMED = -2;

    /** How a match is written. */
    private enum Style {
        /** A string goes without its quotes. */
        BARE,
        QUOTED,
        /** An array goes without its brackets. */
        FLAT
    }

    private final List<byte[]> names = new ArrayList<>();
    private final List<Long> indexes = new ArrayList<>();
    private final JsonCopier copier = new JsonCopier();
    private boolean valid;

    JsonPath(String path) {
        Matcher step = STEP.matcher(path);
        valid = path.startsWith("$");
        for (int at = 1; valid && at < path.length(); at = valid ? step.end() : at) {
            valid = step.region(at, path.length()).lookingAt() && add(step);
        }
    }

    private boolean add(Matcher step) {
        String name = step.group(1) == null ? step.group(2) : step.group(1);
        names.add(name == null ? new byte[0] : name.getBytes(UTF_8));
        indexes.add(name != null ? NAMED : step.group(3) == null ? EACH : Long.parseLong(step.group(3)));
        return !"*".equals(name);
    }

    /** Writes what the path matches to an empty builder, and says whether it matched. */
    boolean extract(JsonCursor json, SliceBuilder out) {
        return valid && match(json, json.value(), 0, Style.BARE, out);
    }

    private boolean match(JsonCursor json, JsonToken token, int step, Style style, SliceBuilder out) {
        if (step == indexes.size()) {
            return write(json, token, style, out);
        }
        long index = indexes.get(step);
        if (token == JsonToken.OBJECT && index == NAMED) {
            return matchField(json, step, style, out);
        }
        if (token == JsonToken.ARRAY && index != NAMED) {
            return index == EACH ? matchEach(json, step, style, out) : matchElement(json, step, style, out);
        }
        json.skip(token);
        return false;
    }

    private boolean write(JsonCursor json, JsonToken token, Style style, SliceBuilder out) {
        if (token == JsonToken.ARRAY && style == Style.FLAT) {
            return countMatches(json, indexes.size(), style, out) > 0;
        }
        if (token == JsonToken.STRING && style == Style.BARE) {
            out.append(json.text());
        } else {
            copier.copy(json, token, separate(out));
        }
        return true;
    }

    private boolean matchField(JsonCursor json, int step, Style style, SliceBuilder out) {
        boolean matched = false;
        for (boolean more = json.firstField(); more; more = json.nextField()) {
            boolean wanted = !matched && json.textEquals(names.get(step));
            JsonToken token = json.value();
            if (wanted && token != JsonToken.NULL) {
                matched = match(json, token, step + 1, style, out);
            } else {
                json.skip(token);
            }
        }
        return matched;
    }

    private boolean matchElement(JsonCursor json, int step, Style style, SliceBuilder out) {
        boolean matched = false;
        long before = indexes.get(step);
        for (boolean more = json.firstElement(); more; more = json.nextElement()) {
            if (before-- == 0) {
                matched = match(json, json.value(), step + 1, isEach(step + 1) ? Style.QUOTED : style, out);
            } else {
                json.skip(json.value());
            }
        }
        return matched;
    }

    private boolean matchEach(JsonCursor json, int step, Style style, SliceBuilder out) {
        boolean flatten = isEach(step + 1);
        int start = out.length();
        int first = separate(out).appendByte('[').length();
        int matches = flatten
                ? countMatches(json, step + 2, Style.FLAT, out)
                : countMatches(json, step + 1, style == Style.BARE ? Style.QUOTED : style, out);
        if (flatten || style == Style.QUOTED || matches > 1) {
            out.appendByte(']');
        } else if (matches == 1) {
            byte[] bytes = out.buffer().byteArray();
            System.arraycopy(bytes, first, bytes, first - 1, out.length() - first);
            out.truncate(out.length() - 1);
        } else {
            out.truncate(start);
        }
        return matches > 0;
    }

    private int countMatches(JsonCursor json, int step, Style style, SliceBuilder out) {
        int matches = 0;
        for (boolean more = json.firstElement(); more; more = json.nextElement()) {
            matches += match(json, json.value(), step, style, out) ? 1 : 0;
        }
        return matches;
    }

    private boolean isEach(int step) {
        return step < indexes.size() && indexes.get(step) == EACH;
    }

    private static SliceBuilder separate(SliceBuilder out) {
        return out.length() == 0 || out.buffer().getByte(out.length() - 1) == '[' ? out : out.appendByte(',');
    }
}
