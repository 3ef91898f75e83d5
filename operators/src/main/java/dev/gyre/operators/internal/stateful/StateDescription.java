package dev.gyre.operators.internal.stateful;

import java.util.List;

/**
 * What an operator's state holds, in words that do not depend on the operator's place in the plan.
 *
 * @param kind what users call the operator, such as "aggregate"
 * @param identity what the state cannot follow a change of, such as its keys and their types
 * @param parts what can be added and removed while the rest is kept, such as each aggregate. The operator must start a
 *     new part empty, also when a part of that name was removed earlier.
 */
public record StateDescription(String kind, List<Trait> identity, List<String> parts) {
    /** Of an operator that keeps nothing from one batch to the next. */
    public static final StateDescription NONE = new StateDescription("batch buffer", List.of(), List.of());

    public StateDescription {
        identity = List.copyOf(identity);
        parts = List.copyOf(parts);
    }

    /** One aspect of an identity. It is shown as "its NAME was VALUE". */
    public record Trait(String name, String value) {}
}
