package dev.gyre.operators.internal.json;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gyre.operators.internal.Settings;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.SliceBuilder;
import java.util.Random;
import org.junit.jupiter.api.Test;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Holds the cursor to Jackson, on valid JSON and on what small damage makes of it. */
class JsonCursorTest {
    private static final String SEED = """
            {"a": [1, -0.5, 2E+3, 10], "b\\n": {"c": "x\\u00e9\\ud83d\\ude00\\/\\"", "d": null}, "e": [true, false, {}, []]}""";
    private static final String DAMAGE = "{}[]\",:\\ \t\n-+.0123eEtu/'x";
    private static final JsonMapper JACKSON = JsonMapper.builder()
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build();

    private final JsonCursor cursor =
            new JsonCursor(new JsonSyntax(false, false, false, false, false, false, false), Settings.DEFAULT);

    @Test
    void acceptsAndReadsWhatJacksonDoes() {
        Random random = new Random(1);
        int valid = 0;
        for (int i = 0; i < 10_000; i++) {
            StringBuilder damaged = new StringBuilder(SEED);
            for (int edits = 1 + random.nextInt(2); edits > 0; edits--) {
                int at = random.nextInt(damaged.length());
                String letter = String.valueOf(DAMAGE.charAt(random.nextInt(DAMAGE.length())));
                damaged.replace(at, at + random.nextInt(2), random.nextBoolean() ? letter : "");
            }
            String text = damaged.toString();
            JsonNode expected = jackson(text);
            String copy = copy(text);

            assertThat(copy != null).as(text).isEqualTo(expected != null);
            // Half a surrogate pair and a double's overflow are the two things that a copy spells otherwise.
            if (copy != null && !copy.contains("?") && !copy.contains("Infinity")) {
                assertThat(jackson(copy)).as(text).isEqualTo(expected);
                valid++;
            }
        }
        assertThat(valid).isBetween(2_000, 8_000);
    }

    private String copy(String text) {
        try {
            SliceBuilder out =
                    new JsonCopier().copy(cursor, cursor.wrap(Slice.of(text)).value(), new SliceBuilder(1024));
            return cursor.atEnd() ? out.slice().toString() : null;
        } catch (MalformedJsonException e) {
            return null;
        }
    }

    private static JsonNode jackson(String text) {
        try {
            return JACKSON.readTree(text);
        } catch (JacksonException e) {
            return null;
        }
    }
}
