package dev.gyre.engine.internal.planner.change;

import dev.gyre.operators.internal.stateful.StateDescription;

/**
 * What a checkpoint knows of one stateful operator.
 *
 * @param prefix begins the names of its tables; empty until {@link StateCatalog#following} has given it one
 * @param fingerprint differs whenever the operator's input may, and tells apart operators that are otherwise alike
 * @param cause differs whenever an output may be caused by another input row; empty if each row causes its own
 */
public record StateEntry(StateDescription description, String prefix, String fingerprint, String cause) {
    StateEntry withPrefix(String newPrefix) {
        return new StateEntry(description, newPrefix, fingerprint, cause);
    }

    String kind() {
        return description.kind();
    }

    boolean holdsSameState(StateEntry other) {
        return kind().equals(other.kind()) && description.identity().equals(other.description.identity());
    }

    /** The operator as a message names it. */
    String name() {
        return description.identity().stream()
                .findFirst()
                .map(trait -> "%s with %s %s".formatted(kind(), trait.name(), trait.value()))
                .orElse(kind());
    }
}
