package dev.gyre.operators.internal.over.timeline;

import dev.gyre.checkpoint.internal.state.StateCursor;
import dev.gyre.checkpoint.internal.state.StateTable;
import dev.gyre.checkpoint.internal.state.TimerQueue;
import java.util.List;

/**
 * Frees the trees of keys that have expired, a few records a step. The store does that for heads itself. Each tree has
 * one timer, at a time that its head once had, and a tree whose head lives on is given a later one.
 */
final class Reaper {
    private final StateTable heads;
    private final TimerQueue timers;
    private final List<ValueBag> bags;
    private final StateCursor head;
    private final StateCursor leaf;
    private final Node branch;
    private final TreeKey key = new TreeKey();
    private long dueTime;

    Reaper(StateTable heads, StateTable nodes, TimerQueue timers, List<ValueBag> bags) {
        this.heads = heads;
        this.timers = timers;
        this.bags = bags;
        head = heads.cursor();
        leaf = nodes.cursor();
        branch = new Node(nodes.cursor(), Node.VARIES);
        dueTime = timers.nextTime();
    }

    void watch(TreeKey tree, long lastTime) {
        tree.schedule(timers, lastTime);
        dueTime = Math.min(dueTime, lastTime);
    }

    /** Stops watching, as the trees have been cleared away. */
    void forgetAll() {
        while (timers.poll(Long.MAX_VALUE)) {
            dueTime = TimerQueue.NONE;
        }
    }

    /** Takes a step, and says whether there was one to take. */
    boolean step() {
        if (dueTime > heads.horizon() || !timers.poll(heads.horizon())) {
            return false;
        }
        key.ofTimer(timers);
        if (key.findHead(head)) {
            key.schedule(timers, head.expiry());
        } else if (reapBags() || reapNodes()) {
            key.schedule(timers, timers.time());
        }
        dueTime = timers.nextTime();
        return true;
    }

    private boolean reapBags() {
        for (int i = 0; i < bags.size(); i++) {
            if (bags.get(i).reap(key)) {
                return true;
            }
        }
        return false;
    }

    /** Deletes the last branch that has no branch below it, with its leaves. Says whether any is left. */
    private boolean reapNodes() {
        long id = Nodes.ROOT;
        for (long child = id; Nodes.isBranch(child); child = lastChildThatExists()) {
            id = child;
            key.find(branch.cursor, id);
            branch.read();
            branch.index();
        }
        for (int index = 0; index < branch.count(); index++) {
            key.delete(leaf, Branch.child(branch, index));
        }
        branch.cursor.delete();
        return id != Nodes.ROOT;
    }

    private long lastChildThatExists() {
        for (int index = branch.count() - 1; index >= 0; index--) {
            if (key.find(leaf, Branch.child(branch, index))) {
                return Branch.child(branch, index);
            }
        }
        return Nodes.HEAD;
    }
}
