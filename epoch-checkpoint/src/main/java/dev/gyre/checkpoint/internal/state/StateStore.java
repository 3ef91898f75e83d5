package dev.gyre.checkpoint.internal.state;

/** The state of one partition. */
public final class StateStore {}
