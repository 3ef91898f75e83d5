package dev.gyre.operators.internal;

/**
 * Where the query stands, for operators and functions that need more than the row. The driver sets it from the input
 * ring alone, so a replay sees the same values. Owned by the partition's thread.
 */
public final class RowContext {
    private final long seed;
    private final RejectedRows rejected;
    private final Resources resources;
    private long position;
    private long clockMicros;
    private boolean late;

    public RowContext(long seed, RejectedRows rejected) {
        this(seed, rejected, new Resources(Resource::load));
    }

    /** The threads of one query must be given the same resources. */
    public RowContext(long seed, RejectedRows rejected, Resources resources) {
        this.resources = resources;
        this.seed = seed;
        this.rejected = rejected;
    }

    /** Drawn once for a checkpoint. Random functions mix it with the position. */
    public long seed() {
        return seed;
    }

    public Resources resources() {
        return resources;
    }

    public RejectedRows rejected() {
        return rejected;
    }

    /** The place in the query's input of the row or event at hand. It only rises, also across restarts. */
    public long position() {
        return position;
    }

    public void moveTo(long newPosition) {
        position = newPosition;
        late = false;
    }

    /** The time of the last tick or, for a micro-batch, of its start. */
    public long clockMicros() {
        return clockMicros;
    }

    public void tick(long nowMicros) {
        clockMicros = nowMicros;
    }

    /** Whether an operator found the row at hand behind its watermark. */
    public boolean late() {
        return late;
    }

    public void markLate() {
        late = true;
    }
}
