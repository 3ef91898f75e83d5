package dev.gyre.operators.internal.function.pattern;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gyre.operators.internal.function.text.Steps;
import dev.gyre.operators.internal.row.Slice;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class LikePatternTest {
    private final Steps steps = Steps.upTo(2_000_000);

    private final Random random = new Random(5);

    @Test
    void matchesWhatTheSameRegularExpressionMatches() {
        for (int i = 0; i < 50_000; i++) {
            String pattern = anyOf("a", "a", "é", "😀", "_", "%", "%");
            String text = anyOf("a", "a", "é", "😀");

            assertThat(new LikePattern(pattern, '\\').matches(Slice.of(text), steps))
                    .as("%s LIKE %s", text, pattern)
                    .isEqualTo(text.matches(pattern.replace("_", ".").replace("%", ".*")));
        }
    }

    @Test
    void manyPercentSignsDoNotBacktrack() {
        assertThat(new LikePattern("%a".repeat(1_000) + "%b", '\\').matches(Slice.of("a".repeat(1_000_000)), steps))
                .isFalse();
    }

    private String anyOf(String... pieces) {
        return random.ints(random.nextInt(7), 0, pieces.length)
                .mapToObj(i -> pieces[i])
                .collect(Collectors.joining());
    }
}
