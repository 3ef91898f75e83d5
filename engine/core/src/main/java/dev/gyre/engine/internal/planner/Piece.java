package dev.gyre.engine.internal.planner;

import dev.gyre.api.GyreException;
import dev.gyre.engine.internal.plan.Plan;
import dev.gyre.engine.internal.plan.Relation;
import dev.gyre.engine.internal.plan.Watermark;
import dev.gyre.operators.internal.Operator;
import dev.gyre.operators.internal.function.time.Durations;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.stateful.OperatorContext;
import java.util.List;
import java.util.function.BiFunction;

/** What one operator will do: a step of the plan, or several that are fused. */
public interface Piece {
    /** The plans whose rows it takes. */
    List<Plan> inputs();

    /** One line for {@code explain}. */
    String explain();

    /** What the start should warn of, such as state that can only grow. */
    default List<String> warnings() {
        return List.of();
    }

    /** Where a relation's rows enter. */
    record Entry(Relation relation) implements Piece {
        @Override
        public List<Plan> inputs() {
            return List.of();
        }

        @Override
        public String explain() {
            return "Read " + relation.identity();
        }
    }

    /** Inputs that feed the next operator as they are: those of a union, or one whose columns are only renamed. */
    record Merge(List<Plan> inputs) implements Piece {
        @Override
        public String explain() {
            return "Union";
        }
    }

    /** Where a stream's event time is watched. */
    record Watch(Watermark watermark) implements Piece {
        @Override
        public List<Plan> inputs() {
            return watermark.inputs();
        }

        @Override
        public String explain() {
            return "Watermark %s behind %s"
                    .formatted(
                            Durations.format(watermark.delayMicros()),
                            watermark.schema().field(watermark.column()).name());
        }
    }

    /** What cannot run, but that Spark refuses only when rows come. The start warns of it, and the first row fails. */
    record Refusal(List<Plan> inputs, String condition, String explain) implements Piece, Operator {
        @Override
        public List<String> warnings() {
            return List.of(explain + " The query fails at its first row.");
        }

        @Override
        public void onRow(BinaryRow row) {
            throw new GyreException(condition, explain);
        }
    }

    /** An operator that remembers nothing. */
    record Stateless(Plan input, String explain, BiFunction<OperatorContext, Operator, Operator> factory)
            implements Piece {
        @Override
        public List<Plan> inputs() {
            return List.of(input);
        }
    }
}
