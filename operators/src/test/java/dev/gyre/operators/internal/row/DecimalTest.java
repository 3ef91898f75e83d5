package dev.gyre.operators.internal.row;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gyre.api.DecimalType;
import dev.gyre.operators.internal.DataException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DecimalTest {
    private static final int TRIALS = 30_000;
    private static final List<RoundingMode> MODES = Stream.of(RoundingMode.values())
            .filter(mode -> mode != RoundingMode.UNNECESSARY)
            .toList();

    private final Random random = new Random(38);

    @Test
    void agreesWithBigDecimalAtEveryWidth() {
        for (int trial = 0; trial < TRIALS; trial++) {
            BigDecimal a = number();
            BigDecimal b = number();
            RoundingMode mode = MODES.get(random.nextInt(MODES.size()));
            int scale = random.nextInt(-45, 45);

            check(a, "+", b, of(a).add(of(b)), a.add(b));
            check(a, "-", b, of(a).subtract(of(b)), a.subtract(b));
            check(a, "*", b, of(a).multiply(of(b)), a.multiply(b));
            check(a, mode + " to", scale, of(a).rescale(scale, mode), a.setScale(scale, mode));
            if (b.signum() != 0) {
                check(a, "/ " + mode, b, of(a).divide(of(b), scale, mode), a.divide(b, scale, mode));
                check(a, "%", b, of(a).remainder(of(b)), a.remainder(b));
            }
        }
    }

    @Test
    void keepsItsValueThroughBytesTextAndDoubles() {
        for (int trial = 0; trial < TRIALS; trial++) {
            BigDecimal value = number();

            assertThat(new Decimal().set(of(value).toSlice(), value.scale()).toBigDecimal())
                    .isEqualTo(value);
            assertThat(of(value).appendTo(new SliceBuilder(100)).slice()).hasToString(value.toPlainString());
            assertThat(of(value).toDouble()).isEqualTo(Double.parseDouble(value.toString()));
            assertThat(of(value).fits(20)).isEqualTo(value.precision() <= 20);
            assertThat(of(value).fitsLong()).isEqualTo(value.unscaledValue().bitLength() < Long.SIZE);
        }
    }

    @Test
    void roundingUpCanMakeItTooLarge() {
        assertThat(of(new BigDecimal("9.994")).require(new DecimalType(3, 2))).hasToString("9.99");
        assertThatThrownBy(() -> of(new BigDecimal("9.995")).require(new DecimalType(3, 2)))
                .isInstanceOf(DataException.class)
                .hasMessageContainingAll("NUMERIC_VALUE_OUT_OF_RANGE", "10.00", "DECIMAL(3,2)");
    }

    private static void check(BigDecimal a, String operation, Object b, Decimal actual, BigDecimal expected) {
        if (actual.toBigDecimal().compareTo(expected) != 0 || actual.signum() != expected.signum()) {
            throw new AssertionError("%s %s %s gave %s, not %s".formatted(a, operation, b, actual, expected));
        }
    }

    /** Of up to 38 digits, and often beside a power of two or a half, where carries and ties lie. */
    private BigDecimal number() {
        BigInteger nudge = BigInteger.valueOf(random.nextInt(-1, 2));
        BigInteger unscaled = switch (random.nextInt(4)) {
            case 0 -> BigInteger.ONE.shiftLeft(random.nextInt(126)).add(nudge);
            case 1 ->
                BigInteger.TEN
                        .pow(random.nextInt(37))
                        .multiply(BigInteger.valueOf(5L * random.nextInt(1, 6)))
                        .add(nudge);
            default -> new BigInteger(random.nextInt(127), random);
        };
        return new BigDecimal(
                random.nextBoolean() ? unscaled : unscaled.negate(), random.nextInt(random.nextBoolean() ? 7 : 39));
    }

    private static Decimal of(BigDecimal value) {
        return new Decimal().set(value);
    }
}
