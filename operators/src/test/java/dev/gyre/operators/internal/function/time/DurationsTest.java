package dev.gyre.operators.internal.function.time;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DurationsTest {
    @ParameterizedTest
    @CsvSource(quoteCharacter = '"', textBlock = """
            10 seconds, PT10S
            1 hour 30 minutes, PT1H30M
            interval 5 minutes, PT5M
            " 1 WEEK  - 1 Day ", P6D
            0.25 second, PT0.25S
            -5 milliseconds 1 microsecond, PT-0.004999S
            INTERVAL '1:30' HOUR TO MINUTE, PT1H30M
            INTERVAL -'-10' SECOND, PT10S
            """)
    void readsALengthAndWritesItBack(String text, Duration expected) {
        long micros = Durations.parseMicros(text);

        assertThat(micros).isEqualTo(expected.toNanos() / 1_000);
        assertThat(Durations.parseMicros(Durations.format(micros))).isEqualTo(micros);
    }

    @ParameterizedTest
    @CsvSource({
        "'', empty",
        "10, Put a unit",
        "10s, Put a space",
        "ten seconds, Expected a number",
        "10 secs, not a unit",
        "1.5 hours, Only seconds",
        "99999999999 days, more than an interval holds"
    })
    void saysWhatIsWrong(String text, String reason) {
        assertThatThrownBy(() -> Durations.parseMicros(text))
                .hasMessageStartingWith("[CANNOT_PARSE_INTERVAL]")
                .hasMessageContaining(reason);
    }

    @Test
    void onlyAWatermarkTakesMonths() {
        assertThat(Durations.parseDelayMicros("1 month")).isEqualTo(31 * Micros.PER_DAY);
        assertThatThrownBy(() -> Durations.parseMicros("1 month")).hasMessageContaining("no fixed length");
    }
}
