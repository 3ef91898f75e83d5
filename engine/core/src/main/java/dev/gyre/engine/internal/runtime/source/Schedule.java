package dev.gyre.engine.internal.runtime.source;

import dev.gyre.operators.internal.function.time.Durations;
import java.util.concurrent.TimeUnit;

/** When a query's batches or epochs end. */
public record Schedule(Kind kind, long intervalMicros) {
    /** The triggers. */
    public enum Kind {
        CONTINUOUS,
        PROCESSING_TIME,
        AVAILABLE_NOW,
        ONCE
    }

    public boolean continuous() {
        return kind == Kind.CONTINUOUS;
    }

    /** Whether the query ends by itself. */
    public boolean bounded() {
        return kind == Kind.AVAILABLE_NOW || kind == Kind.ONCE;
    }

    public long intervalNanos() {
        return TimeUnit.MICROSECONDS.toNanos(intervalMicros);
    }

    @Override
    public String toString() {
        return switch (kind) {
            case CONTINUOUS -> "continuous, with an epoch every " + Durations.format(intervalMicros);
            case PROCESSING_TIME ->
                intervalMicros == 0
                        ? "micro-batches, one after another"
                        : "a micro-batch every " + Durations.format(intervalMicros);
            case AVAILABLE_NOW -> "micro-batches, until what is available now is done";
            case ONCE -> "one micro-batch";
        };
    }
}
