package dev.gyre.operators.internal.window;

import dev.gyre.operators.internal.DataException;
import dev.gyre.operators.internal.row.Values;

/**
 * A stretch in which no window starts or ends, so that all of its times lie in the same windows. It follows the rows,
 * and divides only when one falls outside it.
 */
final class Pane {
    private final Windows windows;
    private long start;
    private long end;
    private long firstWindow;
    private long lastWindow;

    Pane(Windows windows) {
        this.windows = windows;
    }

    Pane moveTo(long time) {
        if (time < start || time >= end) {
            find(time);
        }
        return this;
    }

    private void find(long time) {
        long length = windows.lengthMicros();
        requireRoom(time, length);
        long lastStart = windows.lastStart(time);
        firstWindow = windows.endAfter(time);
        lastWindow = lastStart + length;
        start = Math.max(lastStart, firstWindow - windows.slideMicros());
        end = Math.min(lastStart + windows.slideMicros(), firstWindow);
    }

    /** The time, unless a window of this length around it might have no start or end. */
    static long requireRoom(long time, long lengthMicros) {
        if (time >= Long.MAX_VALUE - lengthMicros || time < Long.MIN_VALUE + lengthMicros) {
            throw DataException.about(
                    "ARITHMETIC_OVERFLOW",
                    "The window of {} reaches beyond all timestamps. Filter such rows out.",
                    Values.instant(time));
        }
        return time;
    }

    long start() {
        return start;
    }

    long end() {
        return end;
    }

    /** The end of the first window that holds the pane. */
    long firstWindow() {
        return firstWindow;
    }

    long lastWindow() {
        return lastWindow;
    }

    /** The end of the first of its windows that a watermark has left open. There must be one. */
    long firstWindowAfter(long watermark) {
        return firstWindow > watermark ? firstWindow : windows.endAfter(watermark);
    }
}
