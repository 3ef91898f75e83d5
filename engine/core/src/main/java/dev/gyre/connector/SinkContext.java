package dev.gyre.connector;

/**
 * Whose output a sink is about to take.
 *
 * @param checkpointId drawn at random for each new checkpoint, and for each run without one. A sink skips only output
 *     that carries this id and its own name.
 * @param sinkName tells this sink from the query's others, is the same after a restart, and is safe in a file name
 * @param committedEpoch the epoch that the query resumes from, or 0 for none
 * @param staged what {@link Sink#stage} returned for that epoch; empty if this sink was not part of it
 */
@SuppressWarnings("ArrayRecordComponent")
public record SinkContext(String checkpointId, String sinkName, long committedEpoch, byte[] staged) {}
