package dev.gyre.operators.internal.function.core;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gyre.operators.internal.function.cast.NumberParser;
import dev.gyre.operators.internal.row.Decimal;
import dev.gyre.operators.internal.row.SliceBuilder;
import java.math.BigDecimal;
import java.math.RoundingMode;
import java.util.Random;
import org.junit.jupiter.api.Test;

class RoundingTest {
    @Test
    void doublesRoundAsTheirDecimalTextDoes() {
        Random random = new Random(3);
        SliceBuilder text = new SliceBuilder(100);
        NumberParser parser = new NumberParser();
        Decimal digits = new Decimal();
        for (int trial = 0; trial < 50_000; trial++) {
            // Up to 15 digits survive the trip through a double, and many of these end in a tie.
            BigDecimal exact =
                    BigDecimal.valueOf(5 * (random.nextLong() >> random.nextInt(17, 64)), random.nextInt(-3, 20));
            int scale = exact.scale() - random.nextInt(-1, 4);
            RoundingMode mode = random.nextBoolean() ? RoundingMode.HALF_UP : RoundingMode.HALF_EVEN;

            Double rounded =
                    Rounding.ofDouble(Double.parseDouble(exact.toString()), scale, mode, text.clear(), parser, digits);

            assertThat(rounded)
                    .as("%s to %d, %s", exact, scale, mode)
                    .isEqualTo(Double.valueOf(exact.setScale(scale, mode).toString()));
        }
    }
}
