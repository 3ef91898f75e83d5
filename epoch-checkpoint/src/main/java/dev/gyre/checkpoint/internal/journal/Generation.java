package dev.gyre.checkpoint.internal.journal;

/**
 * One run of a query on its checkpoint, from a start to a stop or crash.
 *
 * @param firstPosition follows the last position of the run before
 * @param description what the engine needs to know to replay this run
 */
@SuppressWarnings("ArrayRecordComponent")
public record Generation(long number, long firstPosition, Keeping keeping, byte[] description) {
    /** How a generation's input is kept. The order is part of the stored format. */
    public enum Keeping {
        /** Not at all: what follows the last epoch is lost, or read again from its source. */
        NONE,
        /** As a plan of each micro-batch, written before it runs. */
        PLANS,
        /** In a ring file and segments, which survive the process. */
        ROWS,
        /** The same, and synced before any row takes effect. */
        SYNCED_ROWS;

        public boolean rows() {
            return this == ROWS || this == SYNCED_ROWS;
        }
    }
}
