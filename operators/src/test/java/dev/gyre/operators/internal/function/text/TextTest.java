package dev.gyre.operators.internal.function.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.SliceBuilder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Holds the scanning of bytes against {@link String}. */
class TextTest {
    private final Random random = new Random(3);

    @Test
    void findsShortAndLongNeedlesInBothDirections() {
        for (int i = 0; i < 5_000; i++) {
            String text = mostlyOneLetter(random.nextInt(200));
            String needle = mostlyOneLetter(random.nextInt(60));
            int from = random.nextInt(text.length() + 1);

            assertThat(Bytes.indexOf(Slice.of(text), Slice.of(needle), from)).isEqualTo(text.indexOf(needle, from));
            assertThat(Bytes.lastIndexOf(Slice.of(text), Slice.of(needle), from))
                    .isEqualTo(text.lastIndexOf(needle, from));
        }
    }

    @Test
    void decodesAnyBytesAsJavaDoes() {
        int[] telling = {'a', 0x80, 0x90, 0xA0, 0xBF, 0xC0, 0xC3, 0xE0, 0xE4, 0xF0, 0xF4, 0xFF};
        for (int i = 0; i < 20_000; i++) {
            byte[] bytes = new byte[random.nextInt(7)];
            for (int at = 0; at < bytes.length; at++) {
                bytes[at] = (byte) telling[random.nextInt(telling.length)];
            }
            String expected = new String(bytes, UTF_8);

            assertThat(Utf8.decode(Slice.of(bytes), new StringBuilder())).hasToString(expected);
            assertThat(Utf8.isValid(Slice.of(bytes))).isEqualTo(Arrays.equals(bytes, expected.getBytes(UTF_8)));
        }
    }

    @Test
    void theCacheMakesEachOfManyAlternatingTextsOnlyAtFirst() {
        List<String> made = new ArrayList<>();
        TextCache<String> cache = new TextCache<>(text -> {
            made.add(text);
            return text;
        });
        for (int round = 0; round < 5; round++) {
            made.clear();
            for (int i = 0; i < 40; i++) {
                assertThat(cache.get(Slice.of("zone" + i))).isEqualTo("zone" + i);
            }
        }
        assertThat(made).isEmpty();
    }

    @Test
    void changesTheCaseOfEveryCharacterAsJavaDoes() {
        String text = IntStream.range(0, Character.MIN_SURROGATE)
                .mapToObj(Character::toString)
                .collect(Collectors.joining(" "));
        SliceBuilder out = new SliceBuilder(1 << 20);

        assertThat(Casing.upper(Slice.of(text), out.clear())).hasToString(text.toUpperCase(Locale.ROOT));
        assertThat(Casing.lower(Slice.of(text), out.clear())).hasToString(text.toLowerCase(Locale.ROOT));
    }

    private String mostlyOneLetter(int length) {
        return random.ints(length, 0, 30)
                .mapToObj(draw -> draw == 0 ? "b" : "a")
                .collect(Collectors.joining());
    }
}
