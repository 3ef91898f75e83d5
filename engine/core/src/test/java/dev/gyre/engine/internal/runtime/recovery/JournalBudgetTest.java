package dev.gyre.engine.internal.runtime.recovery;

import static org.assertj.core.api.Assertions.assertThat;

import com.lmax.disruptor.Sequence;
import dev.gyre.checkpoint.internal.journal.Slots;
import dev.gyre.engine.internal.runtime.agent.Doorbell;
import dev.gyre.engine.internal.runtime.ring.InputRing;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;

class JournalBudgetTest {
    private static final int MIB = 1 << 20;

    private final InputRing ring =
            new InputRing(Slots.onHeap(Slots.Shape.of(1024, 8, 0)), false, new Sequence(), new Doorbell());
    private final AtomicLong completedEpoch = new AtomicLong();
    private final JournalBudget budget = new JournalBudget(1024L * MIB, completedEpoch::get);

    @Test
    void aDiskThatFillsEndsTheEpochAndThenHoldsSendersUntilItIsCommitted() {
        append(10 * MIB, 0, 100 * MIB);
        assertThat(budget.filling()).isFalse();

        append(10 * MIB, 0, 90 * MIB);
        assertThat(budget.filling()).isTrue();
        assertThat(ring.heldBecause()).isNull();

        append(10 * MIB, 1, 80 * MIB);
        assertThat(ring.heldBecause()).contains("disk");

        completedEpoch.set(1);
        budget.enforce(ring);
        assertThat(ring.heldBecause()).isNull();
        assertThat(budget.filling()).isFalse();
    }

    private void append(int bytes, long epoch, long freeBytes) {
        budget.count(bytes, epoch, freeBytes);
        budget.enforce(ring);
    }
}
