package dev.gyre.operators.internal.function.text;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gyre.operators.internal.function.text.Similarity.Numbers;
import dev.gyre.operators.internal.row.Slice;
import java.util.Random;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class SimilarityTest {
    private final Random random = new Random(6);
    private final Numbers lefts = new Numbers();
    private final Numbers rights = new Numbers();
    private final Numbers costs = new Numbers();
    private final Steps steps = Steps.upTo(Long.MAX_VALUE);

    @Test
    void aThresholdNeverChangesADistanceWithinIt() {
        for (int i = 0; i < 20_000; i++) {
            Slice left = anyText();
            Slice right = anyText();
            int threshold = random.nextInt(8);

            int distance = Similarity.levenshtein(left, right, lefts, rights, costs, steps);

            assertThat(Similarity.levenshtein(left, right, threshold, lefts, rights, costs, steps))
                    .isEqualTo(distance <= threshold ? distance : -1);
        }
    }

    private Slice anyText() {
        return Slice.of(random.ints(random.nextInt(12), 'a', 'd')
                .mapToObj(Character::toString)
                .collect(Collectors.joining()));
    }
}
