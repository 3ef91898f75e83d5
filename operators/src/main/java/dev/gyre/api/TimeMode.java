package dev.gyre.api;

/** What a {@link StatefulProcessor}'s timers and times to live go by. */
public enum TimeMode {
    /** It has neither. */
    NONE,

    /** The watermark. A time to live starts at the event time of the row that writes. */
    EVENT_TIME,

    /** The query's clock. */
    PROCESSING_TIME
}
