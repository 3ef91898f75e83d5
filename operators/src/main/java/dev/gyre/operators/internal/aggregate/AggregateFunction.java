package dev.gyre.operators.internal.aggregate;

import dev.gyre.api.DataType;
import dev.gyre.operators.internal.aggregate.accumulator.Accumulator;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.SortKey;
import java.util.List;
import java.util.Set;
import java.util.function.Function;

/**
 * All that is known of one aggregate function. A new one needs only this and an {@link Accumulator}.
 *
 * @param names its name, and then its aliases
 * @param identity what its state is named by
 * @param typing checks a call and gives its types
 * @param factory makes the accumulator for a call that passed {@code typing}
 * @param spelling the text of a call without its filter, as Spark names the column
 */
public record AggregateFunction(
        List<String> names,
        String identity,
        String parameters,
        String doc,
        Set<Trait> traits,
        Function<AggregateRequest, Typed> typing,
        Function<Binding, Accumulator> factory,
        Function<AggregateCall, String> spelling) {
    /** What sets a function apart from the usual. */
    public enum Trait {
        /** It takes {@code IGNORE NULLS}. */
        NULL_TREATMENT,
        /** It takes {@code WITHIN GROUP}. */
        WITHIN_GROUP,
        /** {@code DISTINCT} changes nothing, or its factory sees to it. */
        OWN_DISTINCT
    }

    /** What a call comes to once it is checked: the parts of an {@link AggregateCall} that depend on the function. */
    public record Typed(
            List<Expression> arguments, DataType type, boolean nullable, boolean ignoreNulls, List<SortKey> order) {
        static Typed nullable(DataType type, Expression... arguments) {
            return new Typed(List.of(arguments), type, true, false, List.of());
        }

        static Typed notNull(DataType type, Expression... arguments) {
            return new Typed(List.of(arguments), type, false, false, List.of());
        }

        Typed ignoringNulls(boolean ignore) {
            return new Typed(arguments, type, nullable, ignore, order);
        }

        Typed orderedBy(List<SortKey> keys) {
            return new Typed(arguments, type, nullable, ignoreNulls, keys);
        }
    }

    /** A function whose names are separated by spaces. */
    static AggregateFunction declare(
            String names,
            String parameters,
            String doc,
            Function<AggregateRequest, Typed> typing,
            Function<Binding, Accumulator> factory,
            Trait... traits) {
        List<String> all = List.of(names.split(" ", -1));
        return new AggregateFunction(
                all,
                all.get(0),
                parameters,
                doc,
                Set.of(traits),
                typing,
                factory,
                call -> call.text(call.name(), call.arguments()) + call.orderText(SortKey::sql));
    }

    AggregateFunction spelled(Function<AggregateCall, String> otherSpelling) {
        return new AggregateFunction(names, identity, parameters, doc, traits, typing, factory, otherSpelling);
    }

    @Override
    public String toString() {
        return identity;
    }
}
