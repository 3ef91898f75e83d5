package dev.gyre.query.simulation;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** When and how one run of a query goes wrong. Whatever can be a moment of failure calls {@link #pass}. */
final class Fate {
    enum Fault {
        NONE,
        KILL,
        POWER_LOSS,
        /** From some moment on, writes fail half way, and so do syncs. */
        FULL_DISK
    }

    private final List<Consumer<Fault>> victims = new ArrayList<>();
    private Fault fault = Fault.NONE;
    private long momentsLeft;
    private boolean struck;

    /** The victim hears of a kill or a power loss at its very moment, and notes what will be left of it. */
    void onCrash(Consumer<Fault> victim) {
        victims.add(victim);
    }

    void plan(Fault next, long moments) {
        fault = next;
        momentsLeft = moments;
        struck = false;
    }

    void pass() {
        pass(1);
    }

    void pass(int moments) {
        momentsLeft -= moments;
        if (momentsLeft <= 0) {
            strike();
        }
    }

    void strike() {
        if (!struck && fault != Fault.NONE) {
            struck = true;
            if (crashed()) {
                victims.forEach(victim -> victim.accept(fault));
            }
        }
    }

    /** If so, the process runs on only to free its memory, and nothing that it does any more counts. */
    boolean crashed() {
        return struck && fault != Fault.FULL_DISK;
    }

    boolean diskIsFull() {
        return struck && fault == Fault.FULL_DISK;
    }
}
