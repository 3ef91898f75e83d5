package dev.gyre.engine.internal.dataflow.parallel;

import dev.gyre.checkpoint.internal.state.StateStore;
import dev.gyre.operators.internal.Operator;
import dev.gyre.operators.internal.RowContext;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.stateful.StatefulOperator;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * A dataflow's sections, and the lanes that run the operators between them.
 *
 * <pre>
 *              ┌─▶ lane 1 ─┐              ┌─▶ lane 1 ─┐
 * section 0 ───┼─▶ lane 2 ─┼─▶ section 1 ─┼─▶ lane 2 ─┼─▶ section 2 ─▶ outputs
 *              └─ ─ tape ─ ┘              └─ ─ tape ─ ┘
 * </pre>
 *
 * A <i>step</i> is one call of the driver. Section 0 takes it first, perhaps long before the driver makes the call, and the
 * last section takes it during the call.
 */
public final class Pipeline {
    /** How many steps a section runs ahead of the next, so that the lanes between them have work to share. */
    private static final int LEAD_STEPS = 1024;

    private final List<Section.Action> actions = new ArrayList<>();
    private final Section[] sections;
    private final List<Lane> lanes;
    private final LaneHost host;
    private long begunSteps;
    private long deliveredSteps;
    private long lastStamp;

    /** Takes the driver's context, and a store for each lane. */
    public Pipeline(int splitOperators, RowContext context, List<StateStore> stores, LaneHost host) {
        this.host = host;
        sections = new Section[splitOperators + 1];
        sections[splitOperators] = new Section(actions, context);
        for (int index = splitOperators - 1; index >= 0; index--) {
            sections[index] = new Section(sections[index + 1]);
        }
        lanes = stores.stream().map(store -> new Lane(store, host)).toList();
    }

    /** What the operators of a section are built with. */
    public RowContext context(int section) {
        return sections[section].context();
    }

    /** Carries rows of so many columns from one section to an operator of the same or a later one. */
    public Operator link(int from, int to, int columns, Operator target) {
        if (from == to) {
            return target;
        }
        BinaryRow view = new BinaryRow(columns);
        int action = register(to, message -> target.onRow(message.row(view)));
        Section origin = sections[from];
        return row -> origin.post(action, row);
    }

    /** What section 0 calls in place of an operator that lies in a later one. */
    public StatefulOperator relay(int section, StatefulOperator operator) {
        return section == 0 ? operator : new RelayedOperator(this, section, operator);
    }

    int register(int section, Consumer<Tape> work) {
        actions.add(new Section.Action(sections[section], work));
        return actions.size() - 1;
    }

    Section section(int index) {
        return sections[index];
    }

    List<Lane> lanes() {
        return lanes;
    }

    /** A number for a row that enters a lane. It rises in the order of the rows, also across restarts. */
    long nextStamp() {
        return ++lastStamp;
    }

    /** Lets the lanes run, once all operators are built. */
    void start(StateStore own) {
        lastStamp = Stream.concat(Stream.of(own), lanes.stream().map(Lane::store))
                .mapToLong(StateStore::nextNumber)
                .max()
                .orElseThrow();
        lanes.forEach(lane -> lane.store().stamp(lastStamp));
        lanes.forEach(lane -> lane.ringWith(host.start(lane::doWork)));
    }

    /** Section 0 has taken a step. */
    void endStep() {
        begunSteps++;
        if (!sections[0].failed()) {
            sections[0].endStep();
        }
    }

    /** Whether a failure has reached the driver. */
    boolean hasFailed() {
        return sections[sections.length - 1].failed();
    }

    /** Whether section 0 has taken steps that the driver has not. */
    boolean isAhead() {
        return begunSteps > deliveredSteps;
    }

    /** Takes the oldest step that was begun through all sections. */
    void deliverStep() {
        long step = ++deliveredSteps;
        int last = sections.length - 1;
        for (int index = 1; index <= last; index++) {
            long lead = (long) (last - index) * LEAD_STEPS;
            sections[index].runThrough(Math.min(step + lead, sections[index - 1].endedSteps()));
        }
    }

    /** Does all that section 0 has asked for, after which the lanes have no work. It must not be ahead. */
    void settle() {
        endStep();
        deliverStep();
    }
}
