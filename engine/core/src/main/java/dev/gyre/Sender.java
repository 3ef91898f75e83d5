package dev.gyre;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.gyre.api.GyreException;
import dev.gyre.api.Row;
import dev.gyre.api.RowBuilder;
import dev.gyre.engine.internal.runtime.InputTable;
import dev.gyre.engine.internal.runtime.ring.Events;
import dev.gyre.engine.internal.runtime.ring.Mailbox;
import dev.gyre.engine.internal.runtime.ring.RowBatch;
import dev.gyre.engine.internal.runtime.stage.Intake;
import dev.gyre.engine.internal.runtime.stage.Publisher;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.RowView;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * Builds rows and hands them to the query that reads its {@link Input}. It is for one thread at a time, and meant to be
 * kept: in steady state it allocates nothing. Set every column, then end the row with {@link #send}, {@link #offer},
 * {@link #call} or {@link #add}. A row reaches the query whole or not at all.
 */
public final class Sender {
    private static final long ANONYMOUS = 0;

    private final InputTable input;
    private final long id;
    private final RowBuilder builder;
    private final Publisher publisher = new Publisher();
    private final RowBatch batch = new RowBatch();
    private final RowBatch named = new RowBatch();
    private final BinaryRow batchRow = new BinaryRow(0);
    private final Runnable countAccepted = this::countAccepted;
    private InputTable.@Nullable Link counted;
    private AtomicLong sequence = new AtomicLong();
    private @Nullable Reply reply;
    private boolean replyInUse;

    Sender(InputTable input, @Nullable String name, int maxRowBytes) {
        this.input = input;
        id = name == null
                ? ANONYMOUS
                : UUID.nameUUIDFromBytes((input.identity() + "\n" + name).getBytes(UTF_8))
                        .getMostSignificantBits();
        builder = new RowBuilder(input.schema(), maxRowBytes);
    }

    /** Sets any column that is not declared {@code NOT NULL} to null. */
    public Sender setNull(int index) {
        builder.setNull(index);
        return this;
    }

    public Sender setNull(String column) {
        return setNull(index(column));
    }

    /** Sets a {@code BOOLEAN}. */
    public Sender setBoolean(int index, boolean value) {
        builder.setBoolean(index, value);
        return this;
    }

    public Sender setBoolean(String column, boolean value) {
        return setBoolean(index(column), value);
    }

    /** Sets a {@code TINYINT}, or a wider whole number. */
    public Sender setByte(int index, byte value) {
        builder.setByte(index, value);
        return this;
    }

    public Sender setByte(String column, byte value) {
        return setByte(index(column), value);
    }

    /** Sets a {@code SMALLINT}, or a wider whole number. */
    public Sender setShort(int index, short value) {
        builder.setShort(index, value);
        return this;
    }

    public Sender setShort(String column, short value) {
        return setShort(index(column), value);
    }

    /** Sets an {@code INT} or a {@code BIGINT}. */
    public Sender setInt(int index, int value) {
        builder.setInt(index, value);
        return this;
    }

    public Sender setInt(String column, int value) {
        return setInt(index(column), value);
    }

    /** Sets a {@code BIGINT}, and never a timestamp. */
    public Sender setLong(int index, long value) {
        builder.setLong(index, value);
        return this;
    }

    public Sender setLong(String column, long value) {
        return setLong(index(column), value);
    }

    /** Sets a {@code FLOAT} or a {@code DOUBLE}. */
    public Sender setFloat(int index, float value) {
        builder.setFloat(index, value);
        return this;
    }

    public Sender setFloat(String column, float value) {
        return setFloat(index(column), value);
    }

    /** Sets a {@code DOUBLE}. */
    public Sender setDouble(int index, double value) {
        builder.setDouble(index, value);
        return this;
    }

    public Sender setDouble(String column, double value) {
        return setDouble(index(column), value);
    }

    /** Rounds half up to the column's scale. */
    public Sender setDecimal(int index, @Nullable BigDecimal value) {
        builder.setDecimal(index, value);
        return this;
    }

    public Sender setDecimal(String column, @Nullable BigDecimal value) {
        return setDecimal(index(column), value);
    }

    /** Sets a {@code STRING}. */
    public Sender setString(int index, @Nullable CharSequence value) {
        builder.setString(index, value);
        return this;
    }

    public Sender setString(String column, @Nullable CharSequence value) {
        return setString(index(column), value);
    }

    /** Sets a {@code BINARY} to a copy of the bytes. */
    public Sender setBytes(int index, byte @Nullable [] value) {
        builder.setBytes(index, value);
        return this;
    }

    public Sender setBytes(String column, byte @Nullable [] value) {
        return setBytes(index(column), value);
    }

    /** Sets a timestamp, in microseconds since 1970. */
    public Sender setEpochMicros(int index, long value) {
        builder.setEpochMicros(index, value);
        return this;
    }

    public Sender setEpochMicros(String column, long value) {
        return setEpochMicros(index(column), value);
    }

    /** Sets a timestamp, in milliseconds since 1970. */
    public Sender setEpochMillis(int index, long value) {
        builder.setEpochMillis(index, value);
        return this;
    }

    public Sender setEpochMillis(String column, long value) {
        return setEpochMillis(index(column), value);
    }

    /** Sets a {@code TIMESTAMP}. */
    public Sender setInstant(int index, @Nullable Instant value) {
        builder.setInstant(index, value);
        return this;
    }

    public Sender setInstant(String column, @Nullable Instant value) {
        return setInstant(index(column), value);
    }

    /** Sets a {@code DATE}. */
    public Sender setLocalDate(int index, @Nullable LocalDate value) {
        builder.setLocalDate(index, value);
        return this;
    }

    public Sender setLocalDate(String column, @Nullable LocalDate value) {
        return setLocalDate(index(column), value);
    }

    /** Sets a column of any type from the object that {@link Row#get} gives for it, or a record for a struct. */
    public Sender set(int index, @Nullable Object value) {
        builder.set(index, value);
        return this;
    }

    public Sender set(String column, @Nullable Object value) {
        return set(index(column), value);
    }

    /** Forgets the columns that have been set since the last row. */
    public Sender clear() {
        builder.clear();
        return this;
    }

    /** Hands the row over, waiting while the ring is full. Throws the query's failure, or that none is running. */
    public void send() {
        BinaryRow row = take();
        InputTable.Link link = input.link();
        if (id != ANONYMOUS
                || !publisher.trySendPlain(
                        link.intake(), link.stream(), row.buffer().byteArray(), row.length())) {
            handOver(link, Events.ROW, row, null, Intake.FOREVER);
        }
    }

    /** Hands the row over if there is room, and tells whether there was. If not, set the row again to retry. */
    public boolean offer() {
        BinaryRow row = take();
        return handOver(input.link(), Events.ROW, row, null, 0);
    }

    /** Hands the row over and waits for its own output. The timeout includes any wait for room. */
    public Reply call(Duration timeout) {
        BinaryRow row = take();
        InputTable.Link link = callableLink();
        Reply current =
                reply != null && reply.isFor(link.replySchema()) ? reply : new Reply(link.replySchema(), new Mailbox());
        // Until the answer is in, the mailbox is the stage's. If this call throws or times out, it stays so.
        reply = null;
        current.mailbox().reset();
        call(link, row, current, TimeUnit.NANOSECONDS.convert(timeout));
        if (!current.abandoned()) {
            reply = current;
            replyInUse = true;
        }
        return current;
    }

    /** Keeps the row for {@link #sendBatch}. */
    public Sender add() {
        batch.add(take());
        return this;
    }

    /** Hands over the rows that were added, in order. Under {@code durability=power} they share a sync. If it throws, some may be in. */
    public void sendBatch() {
        endReply();
        try {
            InputTable.Link link = input.link();
            publisher.sendAll(
                    link.intake(), tag(Events.ROW, link), id == ANONYMOUS ? batch : numbered(link), countAccepted);
        } finally {
            batch.clear();
        }
    }

    /**
     * How many rows of this name the query holds, which is the number of the last, since they count from 1. After a
     * restart, go on with the next one.
     */
    public long lastSequence() {
        if (id == ANONYMOUS) {
            throw new GyreException("UNNAMED_SENDER", "Only a named sender numbers its rows. Use input.sender(name).");
        }
        return sequence(input.link()).get();
    }

    /** Makes a call whose reply is the caller's to keep. */
    Reply callOnce(Duration timeout) {
        BinaryRow row = take();
        InputTable.Link link = callableLink();
        return call(link, row, new Reply(link.replySchema(), new Mailbox()), TimeUnit.NANOSECONDS.convert(timeout));
    }

    /** Hands the row over for an answer that is not waited for. Tells whether it was accepted. */
    boolean post(InputTable.Link link, Mailbox mailbox, long timeoutNanos) {
        return handOver(link, Events.ROW | Events.CALL, take(), mailbox, timeoutNanos);
    }

    InputTable.Link callableLink() {
        InputTable.Link link = input.link();
        if (link.whyNotCallable() != null) {
            throw new GyreException(
                    "CALL_NOT_SUPPORTED",
                    "The query cannot answer a row of %s at once, because %s. Use send(), and take the output from a sink."
                            .formatted(input.name(), link.whyNotCallable()));
        }
        return link;
    }

    private Reply call(InputTable.Link link, BinaryRow row, Reply to, long timeoutNanos) {
        if (!handOver(link, Events.ROW | Events.CALL, row, to.mailbox(), timeoutNanos)) {
            return to.as(Reply.Status.NOT_ACCEPTED);
        }
        return publisher.await(link.intake(), to.mailbox(), timeoutNanos)
                ? to.asAnswered()
                : to.as(Reply.Status.TIMED_OUT);
    }

    private BinaryRow take() {
        endReply();
        return RowView.binary(builder.build());
    }

    private void endReply() {
        if (replyInUse) {
            replyInUse = false;
            requireNonNull(reply).expire();
        }
    }

    private boolean handOver(
            InputTable.Link link, int kind, BinaryRow row, @Nullable Mailbox caller, long timeoutNanos) {
        if (id == ANONYMOUS) {
            return publisher.send(link.intake(), tag(kind, link), row.buffer(), row.length(), caller, timeoutNanos);
        }
        named.clear();
        addNumbered(row, sequence(link).getPlain() + 1);
        boolean accepted =
                publisher.send(link.intake(), tag(kind, link), named.buffer(), named.length(0), caller, timeoutNanos);
        if (accepted) {
            countAccepted();
        }
        return accepted;
    }

    private RowBatch numbered(InputTable.Link link) {
        long last = sequence(link).getPlain();
        named.clear();
        for (int i = 0; i < batch.size(); i++) {
            addNumbered(batchRow.wrap(batch.buffer(), batch.offset(i), batch.length(i)), last + 1 + i);
        }
        return named;
    }

    private void addNumbered(BinaryRow row, long number) {
        named.add(row);
        named.extendLast(id);
        named.extendLast(number);
    }

    private int tag(int kind, InputTable.Link link) {
        return Events.tag(id == ANONYMOUS ? kind : kind | Events.NAMED, link.stream());
    }

    @SuppressWarnings("ReferenceEquality")
    private AtomicLong sequence(InputTable.Link link) {
        if (counted != link) {
            counted = link;
            sequence = link.sequences().computeIfAbsent(id, unknown -> new AtomicLong());
        }
        return sequence;
    }

    private void countAccepted() {
        sequence.setRelease(sequence.getPlain() + 1);
    }

    /** A name that is wrong drops the row, as any wrong setter does. */
    private int index(String name) {
        try {
            return input.schema().fieldIndex(name);
        } catch (GyreException e) {
            builder.clear();
            throw e;
        }
    }
}
