package dev.gyre.query.simulation;

import dev.gyre.api.Row;
import dev.gyre.connector.HeldOutput;
import dev.gyre.connector.OutputNumber;
import dev.gyre.connector.Sink;
import dev.gyre.connector.SinkContext;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;

/** A sink that is visible at once, like a Chronicle queue. A power loss cuts it anywhere after its last sync. */
final class SimulatedQueue implements Sink {
    private static final Comparator<Message> BY_NUMBER = Comparator.comparingLong(Message::generation)
            .thenComparingLong(Message::position)
            .thenComparingLong(Message::index);

    private record Message(long generation, long position, long index, String line) {}

    private final Fate fate;
    private final List<Message> messages = new ArrayList<>();
    private int synced;

    SimulatedQueue(Fate fate, SplittableRandom random) {
        this.fate = fate;
        fate.onCrash(fault -> {
            if (fault == Fate.Fault.POWER_LOSS) {
                synced = random.nextInt(synced, messages.size() + 1);
                messages.subList(synced, messages.size()).clear();
            }
        });
    }

    List<String> lines() {
        return messages.stream().map(Message::line).toList();
    }

    @Override
    public String destination() {
        return "queue";
    }

    @Override
    public Guarantee guarantee() {
        return Guarantee.EXACTLY_ONCE_AT_ONCE;
    }

    @Override
    public HeldOutput open(SinkContext context) {
        return messages.isEmpty()
                ? HeldOutput.NOTHING
                : HeldOutput.upTo(last().generation, last().position, last().index);
    }

    @Override
    public void write(Row row, OutputNumber number) {
        fate.pass();
        if (!fate.crashed()) {
            Message message = new Message(number.generation(), number.position(), number.index(), row.getString(0));
            if (!messages.isEmpty() && BY_NUMBER.compare(last(), message) >= 0) {
                throw new IllegalStateException("The numbers do not rise: " + message + " follows " + last());
            }
            messages.add(message);
        }
    }

    @Override
    public byte[] stage(long epoch) {
        fate.pass();
        synced = fate.crashed() ? synced : messages.size();
        return new byte[0];
    }

    private Message last() {
        return messages.get(messages.size() - 1);
    }
}
