package dev.gyre.operators.internal;

/** What input may not exceed. Each limit has a configuration key, which its refusal names. */
public enum Limit {
    ROW_BYTES("gyre.maxRowBytes", 16L << 20),
    NESTING("gyre.maxNesting", 200),
    SQL_BYTES("gyre.maxSqlBytes", 1L << 20),
    WINDOWS_PER_ROW("gyre.maxWindowsPerRow", 10_000),
    MODEL_BYTES("gyre.maxModelBytes", 256L << 20),
    /** How many characters one call may compare, where that can be far more than its texts have. */
    MATCH_STEPS("gyre.maxMatchSteps", 200_000_000),
    /** The native memory of one query's state. More than this spills to disk. */
    STATE_MEMORY_BYTES("gyre.maxStateMemoryBytes", 4L << 30),
    STATE_DISK_BYTES("gyre.maxStateDiskBytes", 256L << 30),
    /** The disk of one query's journal, and of each sink's backlog. */
    JOURNAL_BYTES("gyre.maxJournalBytes", 16L << 30);

    private final String key;
    private final long defaultValue;

    Limit(String key, long defaultValue) {
        this.key = key;
        this.defaultValue = defaultValue;
    }

    /** The key for {@code Gyre.builder().config}. */
    public String key() {
        return key;
    }

    public long defaultValue() {
        return defaultValue;
    }

    /** The reason for refusing {@code what}, which went past this limit's current value. */
    public String exceeded(String what, long value) {
        return "%s is over the limit of %d. Raise the setting %s if that is intended.".formatted(what, value, key);
    }
}
