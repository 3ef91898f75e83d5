package dev.gyre.engine.internal.runtime.source;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.gyre.engine.internal.runtime.agent.SteppedScheduler;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;

class PollingTest {
    private final SteppedScheduler clock = new SteppedScheduler(0, count -> 0);
    private final Polling polling = new Polling(clock);

    @Test
    void anIdleSourceIsAskedLessOftenTheMoreThatCosts() {
        clock.elapse(TimeUnit.MINUTES.toNanos(1));
        assertThat(restAfterLooksOf(0, 0)).isEqualTo(100);
        assertThat(restAfterLooksOf(0, 50)).isEqualTo(100);
        assertThat(restAfterLooksOf(3, 3)).isEqualTo(900);
        assertThat(restAfterLooksOf(50, 50)).isEqualTo(2000);

        polling.found();
        assertThat(restAfterLooksOf(3, 3)).isEqualTo(1);
    }

    private long restAfterLooksOf(long... millis) {
        for (long look : millis) {
            long start = clock.nanoTime();
            clock.elapse(MILLISECONDS.toNanos(look));
            polling.lookedSince(start);
        }
        return TimeUnit.NANOSECONDS.toMillis(polling.idleNanos());
    }
}
