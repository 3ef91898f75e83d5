package dev.gyre.cli.format;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gyre.checkpoint.internal.CheckpointException;
import dev.gyre.checkpoint.internal.LocalStorage;
import dev.gyre.checkpoint.internal.epoch.CheckpointReport;
import dev.gyre.checkpoint.internal.journal.Chronicles;
import dev.gyre.checkpoint.internal.journal.Entry;
import dev.gyre.checkpoint.internal.journal.Generation;
import dev.gyre.checkpoint.internal.journal.Journal;
import dev.gyre.checkpoint.internal.journal.JournalReader;
import dev.gyre.checkpoint.internal.journal.LocalJournalDisk;
import dev.gyre.engine.internal.runtime.recovery.JournalReport;
import dev.gyre.engine.internal.runtime.ring.Events;
import dev.gyre.storage.Storage;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * What format 1 stored must open in every later release. {@code -Dgyre.writeFixture=true} first writes the fixture of the
 * present format anew, which is right only until that format is released.
 */
class StoredFormatTest {
    private static final Path FORMAT_1 = FixtureWriter.fixture(1);
    private static final Storage DISK = new LocalStorage();
    private static final Map<Class<?>, Map<String, List<String>>> UNBROKEN = new ConcurrentHashMap<>();

    /** The stories go on in it. */
    @TempDir
    static Path restored;

    @BeforeAll
    static void unpack(@TempDir Path scratch) throws Exception {
        if (Boolean.getBoolean("gyre.writeFixture")) {
            List<String> command = new ArrayList<>(List.of(
                    Path.of(System.getProperty("java.home"), "bin", "java").toString()));
            command.addAll(List.of(Chronicles.JVM_FLAGS.split(" ")));
            command.addAll(List.of(
                    "-XX:TieredStopAtLevel=1",
                    "-Dchronicle.analytics.disable=true",
                    "-cp",
                    System.getProperty("java.class.path"),
                    FixtureWriter.class.getName(),
                    scratch.resolve("stories").toString()));
            Path log = scratch.resolve("log");
            Process writer = new ProcessBuilder(command)
                    .redirectErrorStream(true)
                    .redirectOutput(log.toFile())
                    .start();
            try {
                int status = writer.waitFor();
                assertThat(status).as(Files.readString(log)).isZero();
            } finally {
                writer.destroyForcibly();
            }
        }
        Archive.unpack(FORMAT_1, restored);
    }

    static Set<String> stories() {
        return FixtureWriter.STORIES.keySet();
    }

    @ParameterizedTest
    @MethodSource("stories")
    void aStoryGoesOnAsIfItHadNeverStopped(String name, @TempDir Path fresh) throws Exception {
        Map<String, List<String>> output;
        Class<?> kind;
        try (Story story = FixtureWriter.STORIES.get(name).apply(restored.resolve(name))) {
            story.recover();
            output = story.secondHalf();
            kind = story.getClass();
        }
        // Lanes change no output, so the two stories of calls share an unbroken run.
        if (!UNBROKEN.containsKey(kind)) {
            try (Story story = FixtureWriter.STORIES.get(name).apply(fresh.resolve(name))) {
                story.firstHalf();
                UNBROKEN.put(kind, story.secondHalf());
            }
        }

        assertThat(UNBROKEN.get(kind))
                .allSatisfy((sink, rows) ->
                        assertThat(output.get(sink)).as(sink).isNotEmpty().containsExactlyElementsOf(rows));
    }

    @Test
    void theFixtureHoldsEachKindOfStateAndEntry(@TempDir Path folder) throws IOException {
        Archive.unpack(FORMAT_1, folder);
        List<Integer> inSegments = new ArrayList<>();
        List<Integer> inRings = new ArrayList<>();
        for (String story : List.of("calls", "lanes", "files", "narrow", "opening")) {
            Path checkpoint = folder.resolve(story + "/checkpoint");
            List<Integer> all = kindsToReplay(checkpoint, false);
            List<Integer> copied = kindsToReplay(checkpoint, true);
            inSegments.addAll(copied);
            inRings.addAll(all.subList(copied.size(), all.size()));
        }
        CheckpointReport calls = report(folder.resolve("calls/checkpoint"));
        List<String> tables = calls.epochs().get(0).tables().stream()
                .filter(table -> table.rows() > 0)
                .map(CheckpointReport.Table::name)
                .toList();

        assertThat(inSegments)
                .contains(Events.ROW, Events.TICK, Events.BARRIER, Events.SWAP)
                .contains(Events.SPLIT, Events.SPLIT_END, Events.BAD_RECORD, Events.REREAD, Events.COLUMNS);
        assertThat(inRings)
                .contains(Events.ROW, Events.TICK, Events.BARRIER, Events.SWAP, Events.RESUME, Events.POSITION)
                .contains(Events.SPLIT, Events.BAD_RECORD, Events.SPLIT_END);
        assertThat(calls.isWhole()).isTrue();
        assertThat(tables.stream().map(name -> name.replaceAll("^operator/|-\\d+", "")))
                .contains(
                        "OVER-window/heads",
                        "OVER-window/nodes",
                        "aggregate/groups",
                        "aggregate/windows",
                        "aggregate/sessions")
                .contains("aggregate/windows.packed", "aggregate/panes.packed", "deduplication/keys", "watermark/times")
                .contains("join-of-streams/left-rows", "join-of-streams/right-unmatched", "table-of-input:blocks/rows")
                .contains(
                        "processWithState/timers",
                        "processWithState/state shops",
                        "runtime.replies:input:payments by id");
        assertThat(report(folder.resolve("lanes/checkpoint"))
                        .epochs()
                        .get(0)
                        .manifest()
                        .partitions())
                .isEqualTo(4);
    }

    private static CheckpointReport report(Path checkpoint) {
        return CheckpointReport.of(DISK, checkpoint.toString());
    }

    /** Without its ring, a journal gives what has reached its segments, and then fails. */
    private static List<Integer> kindsToReplay(Path checkpoint, boolean withoutRing) throws IOException {
        long position = JournalReport.of(
                        DISK,
                        checkpoint.toString(),
                        report(checkpoint).epochs().get(0).manifest())
                .position();
        Journal journal = new Journal(DISK, new LocalJournalDisk(), checkpoint + "/journal");
        Generation last = journal.generation(journal.generations().stream().reduce(0L, Math::max));
        if (withoutRing) {
            Files.delete(checkpoint.resolve("journal/" + last.number() + "/ring"));
        }
        List<Integer> kinds = new ArrayList<>();
        try (JournalReader reader = journal.reader(last, Math.max(position, last.firstPosition()))) {
            for (Entry entry = new Entry(); reader.next(entry); ) {
                kinds.add(Events.kind(entry));
            }
        } catch (CheckpointException missing) {
            assertThat(withoutRing).as("%s", missing).isTrue();
        }
        return kinds;
    }
}
