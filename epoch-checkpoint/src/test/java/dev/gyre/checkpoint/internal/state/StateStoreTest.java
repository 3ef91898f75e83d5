package dev.gyre.checkpoint.internal.state;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gyre.checkpoint.internal.CheckpointException;
import dev.gyre.checkpoint.internal.memory.MemoryBudget;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import org.agrona.concurrent.UnsafeBuffer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StateStoreTest {
    private static final long MIB = 1 << 20;

    @TempDir
    Path folder;

    private final MemoryBudget budget = MemoryBudget.unlimited();

    @AutoClose
    private final StateStore store = new StateStore(budget);

    private final StateTable table = store.table("counts");
    private final StateCursor cursor = table.cursor();

    @Test
    void listsAndDropsByName() {
        store.timers("alarms");
        store.segments("windows");
        count(cursor, 1);

        assertThat(store.names()).containsExactly("alarms", "counts", "windows");
        assertThat(store.table("counts")).isSameAs(table);
        assertThatThrownBy(() -> store.table("alarms")).hasMessageContaining("alarms is a TimerQueue");
        store.drop("counts");
        assertThat(store.names()).containsExactly("alarms", "windows");
        assertThatThrownBy(() -> cursor.find(1)).isInstanceOf(IllegalStateException.class);
        assertThat(store.table("counts").cursor().find(1)).isFalse();
    }

    @Test
    void writesAloneKeepUpWithKeysThatNeverReturn() {
        for (long key = 0; key < 1_000_000; key++) {
            count(cursor, key);
            cursor.expireAt(key + 10_000);
            table.expireUpTo(key);
        }
        assertThat(table.rows()).isBetween(10_000L, 40_000L);
        assertThat(store.bytes()).isLessThan(6 * MIB);
    }

    @Test
    void idleStepsFreeAMassExpiryALittleAtATime() {
        for (long key = 0; key < 100_000; key++) {
            count(cursor, key);
            cursor.expireAt(key % 2);
        }
        table.expireUpTo(0);
        assertThat(cursor.find(2)).isFalse();
        assertThat(mostRowsFreedInOneStep()).isBetween(1L, 200L);
        assertThat(table.rows()).isEqualTo(50_000);

        table.expireUpTo(Long.MAX_VALUE);
        assertThat(mostRowsFreedInOneStep()).isBetween(1L, 200L);
        assertThat(table.rows() + table.bytes()).isZero();
        assertThat(store.bytes()).as("the index has shrunk too").isLessThan(MIB / 2);
    }

    @Test
    void keysAreFoundAsTheIndexGrowsAndShrinksByTurns() {
        for (long round = 1; round <= 3; round++) {
            LongStream.range(0, 30_000).forEach(key -> count(cursor, key));
            for (long key = 0; key < 30_000; key++) {
                assertThat(cursor.find(key) ? cursor.value().getLong(0) : 0).isEqualTo(key % 100 == 0 ? round : 1);
                if (key % 100 != 0) {
                    cursor.delete();
                }
            }
        }
    }

    @Test
    void anExpiredRecordStaysUnderItsCursorUntilTheRowEnds() {
        table.expireUpTo(10);
        count(cursor, 1);
        cursor.expireAt(5);
        StateCursor other = store.table("other").cursor();
        for (long key = 0; key < 50_000; key++) {
            count(other, key);
            other.delete();
        }
        assertThat(cursor.value().getLong(0)).isEqualTo(1);
    }

    @Test
    void rewritingEveryKeyInEveryEpochKeepsMemoryLevel() {
        for (int epoch = 0; epoch < 50; epoch++) {
            for (long key = 0; key < 20_000; key++) {
                count(cursor, key);
            }
            store.snapshot().close();
            assertThat(store.bytes()).isLessThan(4 * table.bytes());
        }
    }

    @Test
    void movingATimerForEverKeepsMemoryLevel() {
        TimerQueue timers = store.timers("timeouts");
        for (long row = 0; row < 300_000; row++) {
            assertThat(timers.cancel(row - 100, row % 100)).isEqualTo(row >= 100);
            timers.schedule(row, row % 100);
        }
        assertThat(timers.nextTime()).isEqualTo(299_900);
        assertThat(store.bytes()).isLessThan(MIB);
    }

    @Test
    void aValueGrowsToTensOfMebibytesInSmallSteps() {
        cursor.findOrCreate(1, 0);
        for (int end = 1024; end <= 24 * MIB; end += 1024) {
            cursor.resize(end).putInt(end - 4, end);
        }
        assertThat(cursor.value().getInt(1020)).isEqualTo(1024);
        assertThat(store.log.tail()).as("bytes ever copied").isLessThan(8 * 24 * MIB);

        cursor.resize(8);
        assertThat(table.bytes()).isLessThan(100);
        assertThatThrownBy(() -> cursor.resize(Integer.MAX_VALUE)).hasMessageContaining("STATE_TOO_LARGE");
        assertThatThrownBy(() -> cursor.resize(-8)).hasMessageContaining("STATE_TOO_LARGE");
    }

    @Test
    void theIndexSplitsOnBitsThatItsEntriesDoNotHold() {
        Key probe = new Key(store.hashSeed);
        long[] keys = LongStream.range(0, Long.MAX_VALUE)
                .filter(key -> probe.set(key).hash() >>> 48 == 0)
                .limit(1600)
                .toArray();
        Arrays.stream(keys).forEach(key -> count(cursor, key));
        assertThat(Arrays.stream(keys).allMatch(cursor::find)).isTrue();
    }

    @Test
    void rowsAllocateNothing() {
        com.sun.management.ThreadMXBean threads = (com.sun.management.ThreadMXBean) ManagementFactory.getThreadMXBean();
        UnsafeBuffer key = new UnsafeBuffer(new byte[21]);
        TimerQueue timers = store.timers("timers");
        long before = 0;
        for (int row = 0; row < 400_000; row++) {
            before = row == 200_000 ? threads.getCurrentThreadAllocatedBytes() : before;
            key.putInt(0, row % 5000);
            cursor.findOrCreate(key, 0, key.capacity(), 8);
            cursor.expireAt(row + 1000);
            table.expireUpTo(row);
            timers.schedule(row + 10, row);
            timers.poll(row);
        }
        assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(200_000 / 2);
    }

    @Test
    void aFrozenStoreIsReadOnAnotherThread() throws Exception {
        LongStream.range(0, 10_000).forEach(key -> count(cursor, key));
        store.freeze();

        long found = CompletableFuture.supplyAsync(() ->
                        LongStream.range(0, 20_000).filter(table.cursor()::find).count())
                .get();

        assertThat(found).isEqualTo(10_000);
        assertThatThrownBy(() -> count(cursor, 1)).hasMessageContaining("frozen");
        assertThatThrownBy(() -> count(cursor, -1)).hasMessageContaining("frozen");
    }

    @Test
    void nothingReachesFreedMemoryAfterClose() {
        TimerQueue timers = store.timers("timers");
        timers.schedule(1, 1);
        count(cursor, 1);
        UnsafeBuffer value = cursor.value();
        store.close();

        assertThat(budget.memoryBytes()).isZero();
        assertThatThrownBy(() -> value.getLong(0)).isInstanceOf(IndexOutOfBoundsException.class);
        assertThatThrownBy(() -> cursor.find(1)).isInstanceOf(IllegalStateException.class);
        assertThatThrownBy(() -> timers.schedule(1, 1)).isInstanceOf(IllegalStateException.class);
        assertThatThrownBy(() -> store.table("new")).isInstanceOf(IllegalStateException.class);
        assertThat(timers.poll(1)).isFalse();
    }

    @Test
    void anOpenSnapshotOutlivesItsStore() {
        count(cursor, 1);
        try (StateSnapshot snapshot = store.snapshot()) {
            assertThatThrownBy(store::snapshot).hasMessageContaining("in flight");
            store.close();
            assertThat(snapshot.read(0, new byte[1000], 0).end())
                    .isEqualTo(snapshot.bounds().tail());
            assertThat(budget.memoryBytes()).isPositive();
        }
        assertThat(budget.memoryBytes()).isZero();
    }

    @Test
    void spillsPastTheBudgetAlsoOnAnInterruptedThread() {
        MemoryBudget small = new MemoryBudget(MIB, Long.MAX_VALUE, folder);
        try (StateStore spilling = new StateStore(small)) {
            StateCursor counts = spilling.table("counts").cursor();
            Thread.currentThread().interrupt();
            LongStream.range(0, 400_000).forEach(row -> count(counts, row % 200_000));
            assertThat(Thread.interrupted()).isTrue();

            long key = 0;
            for (counts.scan();
                    counts.next()
                            && counts.key().getLong(0) == key
                            && counts.value().getLong(0) == 2; ) {
                key++;
            }
            assertThat(key).isEqualTo(200_000);
            assertThat(small.memoryBytes()).isLessThanOrEqualTo(MIB);
            assertThat(small.diskBytes()).isGreaterThan(8 * MIB);
        }
        assertThat(small.memoryBytes() + small.diskBytes()).isZero();
        assertThat(folder).isEmptyDirectory();
    }

    @Test
    void theDiskLimitIsAnExceptionThatNamesIt() {
        MemoryBudget small = new MemoryBudget(MIB, 2 * MIB, folder);
        try (StateStore spilling = new StateStore(small)) {
            StateCursor counts = spilling.table("counts").cursor();
            assertThatThrownBy(() -> LongStream.range(0, 200_000).forEach(key -> count(counts, key)))
                    .isInstanceOf(CheckpointException.class)
                    .hasMessageContaining("gyre.maxStateDiskBytes");
        }
        assertThat(small.memoryBytes() + small.diskBytes()).isZero();
    }

    @Test
    void aSpillFolderThatCannotBeMadeIsNamed() throws IOException {
        Path file = Files.createFile(folder.resolve("not a folder"));
        assertThatThrownBy(() -> new StateStore(new MemoryBudget(0, MIB, file)))
                .isInstanceOf(CheckpointException.class)
                .hasMessageContaining(file.toString());
    }

    @Test
    void keyGroupsAreEvenAndNeverChange() {
        KeyGroups groups = new KeyGroups();
        int[] sizes = new int[KeyGroups.COUNT];
        LongStream.range(0, 128_000).forEach(key -> sizes[groups.groupOf(key)]++);

        assertThat(Arrays.stream(sizes).boxed()).allMatch(size -> size > 850 && size < 1150);
        assertThat(LongStream.of(0, 1, -1).mapToObj(groups::groupOf)).containsExactly(82, 41, 52);
        assertThat(groups.groupOf(new UnsafeBuffer("a card's number".getBytes(UTF_8)), 0, 15))
                .isEqualTo(46);
    }

    private long mostRowsFreedInOneStep() {
        long most = 0;
        for (long before = table.rows(); store.doWork() > 0; before = table.rows()) {
            most = Math.max(most, before - table.rows());
        }
        return most;
    }

    private static void count(StateCursor counts, long key) {
        counts.findOrCreate(key, Long.BYTES);
        counts.value().putLong(0, counts.value().getLong(0) + 1);
    }
}
