package dev.gyre.operators.internal.aggregate.group;

/** What ends the groups of a {@link KeyedAggregate}. */
public sealed interface Lifetime {
    /** Nothing does. */
    record Endless() implements Lifetime {}

    /** The watermark reaches one of its keys, which is a timestamp or a window. */
    record UntilKey(int key) implements Lifetime {}

    /** The watermark is this far past the time of the group's latest row. */
    record SinceLastRow(int timeColumn, long ttlMicros) implements Lifetime {}
}
