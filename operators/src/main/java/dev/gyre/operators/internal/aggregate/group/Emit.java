package dev.gyre.operators.internal.aggregate.group;

/** Which groups an aggregate emits, and when. */
public enum Emit {
    /** Each once, when the watermark closes it: append mode. */
    CLOSED,
    /** After each batch, those that got a row: update mode. */
    CHANGED,
    /** After each batch, all: complete mode, and a batch query. */
    ALL
}
