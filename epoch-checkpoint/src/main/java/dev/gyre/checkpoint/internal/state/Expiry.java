package dev.gyre.checkpoint.internal.state;

/** A table's horizon, and what is known of its records' expiry times, which says when a sweep is worth its cost. */
final class Expiry {
    /** An idle sweep of a large log waits until about this share of the records can have expired. */
    private static final int PATIENCE_DIVISOR = 8;

    private long horizon = Long.MIN_VALUE;
    /** No record that the running sweep has yet to see expires before this. */
    private long earliestUnseen = LogRecord.NEVER;
    /** The bounds of the times that were set or seen since the last sweep began. */
    private long earliest = LogRecord.NEVER;

    private long latest = Long.MIN_VALUE;
    private long patientUntil = Long.MIN_VALUE;

    long horizon() {
        return horizon;
    }

    void horizon(long time) {
        horizon = Math.min(time, LogRecord.NEVER - 1);
    }

    /** A record was given this expiry. */
    void note(long time) {
        if (time < earliest) {
            earliest = time;
        }
    }

    /** The sweep has passed a record with this expiry. */
    void survived(long time) {
        note(time);
        if (time != LogRecord.NEVER) {
            latest = Math.max(latest, time);
        }
    }

    boolean needsSweep(boolean patient) {
        return Math.min(earliest, earliestUnseen) <= horizon && !(patient && horizon < patientUntil);
    }

    void sweepBegins() {
        earliestUnseen = Math.min(earliest, earliestUnseen);
        earliest = LogRecord.NEVER;
        latest = Long.MIN_VALUE;
    }

    void sweepEnds() {
        earliestUnseen = LogRecord.NEVER;
        patientUntil = latest < earliest
                ? Long.MIN_VALUE
                : earliest + (latest / PATIENCE_DIVISOR - earliest / PATIENCE_DIVISOR);
    }
}
