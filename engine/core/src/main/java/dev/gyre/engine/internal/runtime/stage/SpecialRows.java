package dev.gyre.engine.internal.runtime.stage;

import dev.gyre.api.GyreException;
import dev.gyre.checkpoint.internal.journal.Entry;
import dev.gyre.engine.internal.runtime.call.KeptReplies;
import dev.gyre.engine.internal.runtime.ring.Events;
import dev.gyre.engine.internal.runtime.ring.Mailbox;
import dev.gyre.operators.internal.DataException;
import java.util.HashMap;
import java.util.Map;
import org.agrona.collections.Long2LongHashMap;
import org.jspecify.annotations.Nullable;

/** Runs the rows that need more than the operators: calls, rows of named senders and of splits, and those that failed before a restart. */
final class SpecialRows {
    private final Outputs outputs;
    private final Rejections rejections;
    private final Long2LongHashMap senders = new Long2LongHashMap(0);
    private boolean passedOver;

    SpecialRows(Outputs outputs, Rejections rejections, Map<Long, Long> lastSequences) {
        this.outputs = outputs;
        this.rejections = rejections;
        senders.putAll(lastSequences);
    }

    /** As {@link EventProcessor#onRow}, for the row that the stream views. */
    @Nullable
    GyreException onRow(Entry event, Inlet stream, @Nullable Mailbox caller) {
        count(event, stream);

        return stream.replies != null && Events.has(event, Events.CALL)
                ? runOnce(event, stream, stream.replies, caller)
                : run(event, stream, caller);
    }

    /** Notes how far the row's sender or split has got. */
    void count(Entry event, Inlet stream) {
        if (Events.has(event, Events.NAMED)) {
            senders.put(Events.sender(event), Events.senderSequence(event));
        }
        if (Events.has(event, Events.FROM_SPLIT)) {
            stream.ledger.count(stream.row);
        }
    }

    private @Nullable GyreException runOnce(Entry call, Inlet stream, KeptReplies replies, @Nullable Mailbox caller) {
        Mailbox reply = replies.mailboxFor(caller);
        passedOver = replies.recall(stream.row, reply);
        if (passedOver) {
            return replies.failure();
        }
        GyreException failure = run(call, stream, reply);
        replies.keep(stream.row, reply, outputs.replySchema(), failure);
        return failure;
    }

    private @Nullable GyreException run(Entry event, Inlet stream, @Nullable Mailbox caller) {
        if (Events.has(event, Events.CALL)) {
            rejections.excuseRow();
        }
        if (event.mark() != 0) {
            return failAgain(event.mark(), stream);
        }
        outputs.answer(caller);
        stream.input.onRow(stream.row);
        outputs.answer(null);
        return rejections.endRow();
    }

    /** Replays a row that failed. Even if its error has since been cured, it gives no more output than it did. */
    private @Nullable GyreException failAgain(int mark, Inlet stream) {
        rejections.excuseRow();
        if (mark < Entry.MAX_MARK) {
            outputs.allowOnly(mark - 1);
        }
        stream.input.onRow(stream.row);
        outputs.allowAll();
        GyreException failure = rejections.endRow();
        if (failure != null) {
            return failure;
        }
        rejections.excuseRow();
        rejections.onError(
                stream.info.schema(),
                stream.row,
                new DataException("ROW_FAILED", "The row failed before the query was restarted."));
        return rejections.endRow();
    }

    /** Whether the row at hand was a retry, which the operators did not see. It says so once. */
    boolean takePassedOver() {
        boolean was = passedOver;
        passedOver = false;
        return was;
    }

    long lastSequence(long sender) {
        return senders.get(sender);
    }

    Map<Long, Long> senders() {
        if (senders.isEmpty()) {
            return Map.of();
        }
        Map<Long, Long> copy = new HashMap<>();
        senders.forEachLong(copy::put);
        return copy;
    }
}
