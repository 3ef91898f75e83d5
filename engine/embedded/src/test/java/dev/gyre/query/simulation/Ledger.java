package dev.gyre.query.simulation;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gyre.query.simulation.Workload.Event;
import java.util.ArrayList;
import java.util.List;

/** The rows that a query has been given, and those of them that it has promised to keep. */
final class Ledger {
    static final int SENDERS = 2;

    private final List<Event> events = new ArrayList<>();
    private final List<List<Event>> bySender = List.of(new ArrayList<>(), new ArrayList<>());
    /** For each sender, how many of its rows must survive anything. */
    private final long[] committed = new long[SENDERS];
    /** And how many were accepted, which must survive what the durability says. */
    private final long[] accepted = new long[SENDERS];

    List<Event> events() {
        return events;
    }

    void offer(int sender, Event event) {
        events.add(event);
        bySender.get(sender).add(event);
    }

    void accept(int sender) {
        accepted[sender] = bySender.get(sender).size();
    }

    void commit() {
        System.arraycopy(accepted, 0, committed, 0, SENDERS);
    }

    void excuseUncommitted() {
        System.arraycopy(committed, 0, accepted, 0, SENDERS);
    }

    /** A start has said how many of a sender's rows it holds. The others are never sent again, so they must not show. */
    void recover(int sender, long held) {
        List<Event> rows = bySender.get(sender);
        assertThat(held).as("rows held of sender %d", sender).isBetween(accepted[sender], (long) rows.size());
        List<Event> lost = rows.subList((int) held, rows.size());
        events.removeAll(lost);
        lost.clear();
        accepted[sender] = held;
        committed[sender] = held;
    }
}
