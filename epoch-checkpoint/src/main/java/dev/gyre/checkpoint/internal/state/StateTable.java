package dev.gyre.checkpoint.internal.state;

/** A map from keys to values, both bytes, whose records can expire. It is read and written through cursors. */
public final class StateTable extends NamedState {
    StateTable(StateStore store, String name) {
        super(store, name);
    }

    /** A new cursor. The table keeps it up to date from now on, so make a few and reuse them. */
    public StateCursor cursor() {
        return newCursor(keyspace());
    }

    /**
     * Moves the horizon, unless it is already further. A record whose expiry is at or before the horizon is absent from
     * then on, and its memory is freed in the background. The horizon is checkpointed.
     */
    public void expireUpTo(long time) {
        if (time > expiry.horizon()) {
            expiry.horizon(time);
        }
    }

    public long horizon() {
        return expiry.horizon();
    }

    /** Moves the horizon back. What has expired stays absent. This copies the table, so it is for a query's start. */
    public void lowerHorizon(long time) {
        if (time < expiry.horizon()) {
            store.catalog.renew(this, true);
            expiry.horizon(time);
        }
    }

    /** Removes every record, in constant time. */
    public void clear() {
        if (rows() > 0) {
            store.catalog.renew(this, false);
        }
    }

    /**
     * Leaves the end of each key out of the choice of its key group, for a table whose keys are a partitioning key and
     * then a number of fixed width.
     */
    public StateTable withKeySuffix(int bytes) {
        keySuffixBytes = bytes;
        return this;
    }

    /** Gives each partition all of this table, which describes its other state and is alike in all of them. */
    public StateTable shared() {
        keySuffixBytes = SHARED;
        return this;
    }

    /** Declares that each key is a number whose remainder by {@link KeyGroups#COUNT} is its key group. */
    public StateTable withGroupInKey() {
        keySuffixBytes = GROUP_IN_KEY;
        return this;
    }
}
