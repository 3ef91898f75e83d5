package dev.gyre.engine.internal.runtime.recovery;

import dev.gyre.checkpoint.internal.CheckpointException;
import dev.gyre.checkpoint.internal.journal.Entry;
import dev.gyre.checkpoint.internal.journal.Generation;
import dev.gyre.checkpoint.internal.journal.Journal;
import dev.gyre.checkpoint.internal.journal.JournalReader;
import dev.gyre.checkpoint.internal.journal.JournalRecords;
import dev.gyre.engine.internal.runtime.agent.Lifecycle;
import dev.gyre.engine.internal.runtime.ring.Events;
import dev.gyre.engine.internal.runtime.source.SplitCursor;
import dev.gyre.engine.internal.runtime.stage.Bookmark;
import dev.gyre.engine.internal.runtime.stage.EventProcessor;
import dev.gyre.engine.internal.runtime.stage.StreamInfo;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/** Brings a restored query up to the end of its journal, on the thread that starts it. */
public final class Replayer {
    private Replayer() {}

    /**
     * The query that is replayed into.
     *
     * @param cursors by stream, for those that have a source
     * @param unreadColumns by stream, those that the query never reads
     * @param outputWasSeen whether a sink may hold output of the replay for good, so that it must come out the same
     * @param awaitEpoch waits until an epoch is complete
     * @param onReplaced hears of each barrier at which the query was replaced, before it is applied
     * @param beforeHole throws if the replay may not go past a gap in the journal
     */
    public record Target(
            EventProcessor processor,
            List<StreamInfo> streams,
            Map<Integer, SplitCursor> cursors,
            List<Set<String>> unreadColumns,
            boolean forgiving,
            boolean outputWasSeen,
            LongConsumer awaitEpoch,
            Consumer<Entry> onReplaced,
            Runnable beforeHole,
            Lifecycle lifecycle) {}

    /**
     * The generations that may hold input after the epoch. If a newer epoch is damaged and they cannot make it again, that
     * fails here: a sink that was opened on the older one would discard what it has staged for the newer.
     */
    static Journal.Past pastOf(Journal journal, Restored from) throws IOException {
        Journal.Past past = pastOf(journal, from.bookmark(), from.epoch() > 0);
        Restored.Damage damage = from.damage();
        if (damage != null && !(past.lost().isEmpty() && reaches(damage.epoch(), journal, from.bookmark(), past))) {
            throw damage.error();
        }
        return past;
    }

    /** Whether the journal is whole up to the barrier of the epoch that follows a bookmark. */
    private static boolean reaches(long epoch, Journal journal, Bookmark from, Journal.Past past) throws IOException {
        long position = from.nextPosition();
        try {
            for (long number : past.replayable()) {
                Generation generation = journal.generation(number);
                if (number > from.generation() && generation.firstPosition() != position) {
                    return false;
                }
                if (generation.keeping().rows()) {
                    try (JournalReader reader = journal.reader(generation, position)) {
                        Entry entry = new Entry();
                        while (reader.next(entry)) {
                            if (entry.tag() == Entry.HOLE) {
                                return false;
                            }
                            if (Events.kind(entry) == Events.BARRIER && Events.number(entry, 0) >= epoch) {
                                return true;
                            }
                        }
                        position = reader.position();
                    }
                } else if (journal.readPlan(number, position) != null) {
                    return true;
                }
            }
            return false;
        } catch (CheckpointException damagedToo) {
            return false;
        }
    }

    /** Whether the journal may hold input that came after a bookmark. */
    static boolean holdsInputAfter(Journal journal, Restored from) throws IOException {
        for (long number : pastOf(journal, from.bookmark(), from.epoch() > 0).replayable()) {
            if (journal.generation(number).keeping().rows()
                    || journal.readPlan(number, from.bookmark().nextPosition()) != null) {
                return true;
            }
        }
        return false;
    }

    static Journal.Past pastOf(Journal journal, Bookmark from, boolean committed) throws IOException {
        return journal.since(
                from.last() ? from.generation() + 1 : from.generation(), committed ? from.generation() : 0);
    }

    /** Replays all generations that can be. */
    public static void replay(Journal journal, Bookmark from, Journal.Past past, Target target) throws IOException {
        for (long number : past.replayable()) {
            Generation generation = journal.generation(number);
            long position = target.processor.nextPosition();
            if (number > from.generation() && generation.firstPosition() != position) {
                throw journal.incomplete(
                        number - 1,
                        "ends at position %d and not at %d".formatted(position, generation.firstPosition()));
            }
            if (number == past.next() - 1) {
                journal.settle(number);
            }
            try (GenerationReplay replay = new GenerationReplay(generation, target)) {
                if (generation.keeping().rows()) {
                    replayRows(journal.reader(generation, position), replay);
                } else if (generation.keeping() == Generation.Keeping.PLANS) {
                    replayPlans(journal, number, replay, target.processor);
                }
            }
        }
        target.processor.flush();
    }

    private static void replayRows(JournalReader reader, GenerationReplay replay) throws IOException {
        try (reader) {
            Entry stored = new Entry();
            while (!replay.ended() && reader.next(stored)) {
                replay.replay(stored);
            }
        }
    }

    private static void replayPlans(Journal journal, long generation, GenerationReplay replay, EventProcessor processor)
            throws IOException {
        Entry stored = new Entry();
        JournalRecords.Cursor plan = journal.readPlan(generation, processor.nextPosition());
        while (plan != null) {
            while (plan.next(stored)) {
                replay.replay(stored);
            }
            plan = journal.readPlan(generation, processor.nextPosition());
        }
    }
}
