package dev.gyre.engine.internal.planner;

/** A column that a watermark follows, and how far behind. */
public record EventTime(int column, long delayMicros) {
    EventTime at(int otherColumn) {
        return new EventTime(otherColumn, delayMicros);
    }
}
