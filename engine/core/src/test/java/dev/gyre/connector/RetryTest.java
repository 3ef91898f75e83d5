package dev.gyre.connector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class RetryTest {
    private final Retry retry =
            new Retry("The sink", failure -> failure instanceof IOException ? failure.getMessage() : null);

    private static String down() throws IOException {
        throw new IOException("down");
    }

    @Test
    void theTroubleShowsUntilAnAttemptSucceeds() throws IOException {
        assertThat(retry.<String, IOException>call(() -> retry.trouble() == null ? down() : "was " + retry.trouble()))
                .isEqualTo("was down");
        assertThat(retry.trouble()).isNull();
    }

    @Test
    void itEndsWithAFailureThatStaysWithItsPatienceOrWithAnInterrupt() {
        assertThatThrownBy(() -> retry.call(() -> Integer.parseInt("x"))).isInstanceOf(NumberFormatException.class);
        assertThatThrownBy(() -> retry.call(RetryTest::down, Duration.ZERO)).hasMessage("down");

        Thread.currentThread().interrupt();
        Throwable interrupted = catchThrowable(() -> retry.call(RetryTest::down));

        assertThat(Thread.interrupted()).isTrue();
        assertThat(interrupted).isInstanceOf(InterruptedIOException.class).hasMessageContaining("down");
    }
}
