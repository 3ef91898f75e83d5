package dev.gyre.engine.internal.runtime.progress;

import dev.gyre.StreamingQueryProgress;
import java.util.List;
import java.util.stream.IntStream;

/**
 * What the committed batches of one run add up to.
 *
 * @param outputRows by sink, as {@link StreamingQueryProgress#sinks} has them, and empty before the first batch
 */
public record Totals(
        long batches, long inputRows, List<Long> outputRows, long lateRows, long droppedLateRows, long failedRows) {
    static final Totals NONE = new Totals(0, 0, List.of(), 0, 0, 0);

    Totals plus(StreamingQueryProgress batch) {
        return new Totals(
                batches + 1,
                inputRows + batch.numInputRows(),
                IntStream.range(0, batch.sinks().size())
                        .mapToObj(sink ->
                                outputRowsOf(sink) + batch.sinks().get(sink).numOutputRows())
                        .toList(),
                lateRows
                        + batch.stateOperators().stream()
                                .mapToLong(state -> state.numLateRows())
                                .sum(),
                droppedLateRows
                        + batch.stateOperators().stream()
                                .mapToLong(state -> state.numRowsDroppedByWatermark())
                                .sum(),
                failedRows + batch.numFailedRows());
    }

    public long outputRowsOf(int sink) {
        return sink < outputRows.size() ? outputRows.get(sink) : 0;
    }
}
