package dev.gyre.engine.internal.analysis;

import dev.gyre.engine.internal.plan.Over;
import dev.gyre.engine.internal.plan.Plan;
import dev.gyre.engine.internal.sql.Term;
import dev.gyre.operators.internal.aggregate.AggregateCall;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.SortKey;
import dev.gyre.operators.internal.over.WindowCall;
import java.util.List;
import java.util.function.BiFunction;
import java.util.stream.Stream;

/** A value that no expression can compute from one row: it needs a step of its own in the plan. */
sealed interface Deferred {
    /** The expressions that it is made from. */
    List<Expression> inputs();

    /** A selected item that others use by its alias, and which is therefore computed once. */
    record Shared(Expression value) implements Deferred {
        @Override
        public List<Expression> inputs() {
            return List.of(value);
        }
    }

    /** An aggregate over the row's group. */
    record Aggregated(AggregateCall call) implements Deferred {
        @Override
        public List<Expression> inputs() {
            return call.expressions();
        }
    }

    /** A bit for each of some keys, which is set if the row's grouping set lacks it. No keys stand for all. */
    record GroupingBits(List<Expression> inputs) implements Deferred {}

    /** A function over a frame. */
    record Windowed(List<Expression> partitionBy, List<SortKey> orderBy, WindowCall call) implements Deferred {
        @Override
        public List<Expression> inputs() {
            return Stream.of(
                            partitionBy,
                            orderBy.stream().map(SortKey::expression).toList(),
                            call.function().expressions())
                    .flatMap(List::stream)
                    .toList();
        }

        /** What the calls of one {@link Over} have in common. */
        List<?> window() {
            return List.of(
                    partitionBy.stream().map(Equivalence::text).toList(),
                    orderBy.stream().map(key -> key.map(Equivalence::anonymous)).toList());
        }
    }

    /** One of a generator's columns. */
    record Generated(Generator generator, int column) implements Deferred {
        @Override
        public List<Expression> inputs() {
            return List.of(generator.collection());
        }
    }

    /** A tumbling or sliding window, or a session: what {@code step} adds as a last column. */
    record Timed(List<Expression> inputs, BiFunction<Plan, List<Expression>, Plan> step) implements Deferred {}

    /**
     * A subquery.
     *
     * @param values what {@code IN} looks for
     * @param captured the outer columns that the plan refers to, in the order of {@link Correlation}
     */
    record Subquery(Term.Subquery.Kind kind, Plan plan, List<Expression> values, List<Expression> captured)
            implements Deferred {
        @Override
        public List<Expression> inputs() {
            return Stream.concat(captured.stream(), values.stream()).toList();
        }
    }
}
