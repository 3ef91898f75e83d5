package dev.gyre;

import dev.gyre.api.GyreException;
import dev.gyre.engine.internal.runtime.source.Schedule;
import dev.gyre.operators.internal.function.time.Durations;
import java.time.Duration;
import java.util.concurrent.TimeUnit;

/** When a streaming query's work is cut into batches, or into epochs that are committed. */
public final class Trigger {
    static final Trigger DEFAULT = new Trigger(Schedule.Kind.PROCESSING_TIME, 0);

    private final Schedule schedule;

    private Trigger(Schedule.Kind kind, long intervalMicros) {
        if (intervalMicros < 0) {
            throw new GyreException("INVALID_TRIGGER", "A trigger's interval cannot be negative.");
        }
        schedule = new Schedule(kind, intervalMicros);
    }

    /** Each row is processed as it comes. The interval, such as "1 second", says only how often to commit an epoch. */
    public static Trigger continuous(String interval) {
        return new Trigger(Schedule.Kind.CONTINUOUS, Durations.parseMicros(interval));
    }

    public static Trigger continuous(long intervalMillis) {
        return continuous(intervalMillis, TimeUnit.MILLISECONDS);
    }

    public static Trigger continuous(long interval, TimeUnit unit) {
        return new Trigger(Schedule.Kind.CONTINUOUS, unit.toMicros(interval));
    }

    public static Trigger continuous(Duration interval) {
        return new Trigger(Schedule.Kind.CONTINUOUS, TimeUnit.MICROSECONDS.convert(interval));
    }

    /** A micro-batch at each interval in which there is something to do. */
    public static Trigger processingTime(String interval) {
        return new Trigger(Schedule.Kind.PROCESSING_TIME, Durations.parseMicros(interval));
    }

    public static Trigger processingTime(Duration interval) {
        return new Trigger(Schedule.Kind.PROCESSING_TIME, TimeUnit.MICROSECONDS.convert(interval));
    }

    public static Trigger processingTime(long interval, TimeUnit unit) {
        return new Trigger(Schedule.Kind.PROCESSING_TIME, unit.toMicros(interval));
    }

    public static Trigger processingTime(long intervalMillis) {
        return processingTime(Duration.ofMillis(intervalMillis));
    }

    /** Micro-batches until the input that was there at the start is done. Then the query stops. */
    public static Trigger availableNow() {
        return new Trigger(Schedule.Kind.AVAILABLE_NOW, 0);
    }

    /** One micro-batch with all that is there. Then the query stops. */
    public static Trigger once() {
        return new Trigger(Schedule.Kind.ONCE, 0);
    }

    Schedule schedule() {
        return schedule;
    }

    @Override
    public String toString() {
        return schedule.toString();
    }
}
