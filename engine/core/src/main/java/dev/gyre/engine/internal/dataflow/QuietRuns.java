package dev.gyre.engine.internal.dataflow;

import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.stateful.RunTaker;

/** The short way for a stream that goes straight from its watermark into the query's only stateful operator. */
public record QuietRuns(InputWatermark watermark, RunTaker taker) {
    /**
     * Takes the first of some rows that lie at even steps, as far as they {@linkplain RunTaker only change state}, and gives their number.
     * One end of a row then serves for all of them.
     */
    public int take(BinaryRow first, int stride, int count) {
        int rows = watermark.watchRun(first, stride, count, taker);
        if (rows > 0) {
            taker.take(first, stride, rows);
        }
        return rows;
    }
}
