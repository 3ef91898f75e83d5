package dev.gyre.checkpoint.internal.state;

import dev.gyre.checkpoint.internal.memory.Native;

/** One map from keys to records: a table, a segment of one, or a queue's timers. It keeps log and index in step. */
final class Keyspace {
    private static final int DENSE_LOG_FACTOR = 6;

    final int id;
    /** Ids are used again. A record with this id from before this position belongs to a keyspace that was dropped. */
    final long createdAt;

    final NamedState owner;
    final HashIndex index;

    /** That of the newest record, if the store is stamped. */
    long lastSequence;

    private final Log log;
    private long rows;
    private long bytes;

    Keyspace(int id, long createdAt, NamedState owner, long expectedRows) {
        this.id = id;
        this.createdAt = createdAt;
        this.owner = owner;
        this.log = owner.store.log;
        this.index = new HashIndex(owner.store.arena, log, owner.store.hashSeed, expectedRows);
    }

    long rows() {
        return rows;
    }

    /** Gives a scan every record. If they lie close together, a walk of the log finds them faster, and nearly in order. */
    void list(Scan scan) {
        long from = Math.max(createdAt, log.head());
        if (log.tail() - from > DENSE_LOG_FACTOR * bytes) {
            index.list(scan);
            return;
        }
        long left = rows;
        for (long position = from; left > 0; position += LogRecord.bytes(log.address(position))) {
            long record = log.address(position);
            if (LogRecord.keyspace(record) == id && LogRecord.kind(record) == LogRecord.LIVE) {
                scan.add(position, index.hashOf(record));
                left--;
            }
        }
    }

    /** Adds a key that is absent, with a value of zeros, and gives its position. */
    long create(Key key, int valueBytes) {
        int recordBytes = LogRecord.bytesFor(key.bytes(), valueBytes);
        long position = log.append(recordBytes);
        long record = log.address(position);
        LogRecord.start(record, recordBytes, id, LogRecord.LIVE);
        LogRecord.describe(record, key.bytes(), valueBytes, owner.store.nextSequence(this));
        key.writeTo(record);
        Native.zero(LogRecord.value(record), LogRecord.align(valueBytes));
        admit(key.hash(), position);
        return position;
    }

    /** Adds a copy of a record of another keyspace, perhaps of another store. Its key must be absent. */
    void adopt(long record) {
        long position = copy(record, LogRecord.valueBytes(record), LogRecord.valueCapacity(record), LogRecord.LIVE);
        admit(index.hashOf(record), position);
        owner.recovered(log.address(position));
    }

    /** Copies a record to the tail, where it can be written, with the given length and room for its value. */
    void move(long from, int valueBytes, long valueCapacity) {
        long old = log.address(from);
        long to = copy(old, valueBytes, valueCapacity, LogRecord.LIVE);
        succeed(index.hashOf(old), from, to);
        owner.moved(from, to);
    }

    void delete(long position) {
        long record = log.address(position);
        if (log.isFrozen(position)) {
            copy(record, 0, 0, LogRecord.TOMBSTONE);
            forget(position);
        } else {
            forget(position);
            LogRecord.kind(record, LogRecord.TOMBSTONE);
        }
    }

    /** Removes a record without a tombstone, for when a restore will remove it too: it has expired or has a successor. */
    void forget(long position) {
        long record = log.address(position);
        index.remove(index.hashOf(record), position);
        LogRecord.kind(record, LogRecord.STALE);
        count(-1, -LogRecord.bytes(record));
        owner.moved(position, Log.NONE);
    }

    /** Applies a record of a restored log, which must come after all earlier ones. */
    void replay(long position, Key scratch) {
        long record = log.address(position);
        long earlier = index.find(scratch.setFrom(record));
        if (LogRecord.kind(record) == LogRecord.TOMBSTONE || owner.hasExpired(record)) {
            if (LogRecord.kind(record) == LogRecord.LIVE) {
                LogRecord.kind(record, LogRecord.STALE);
            }
            if (earlier != Log.NONE) {
                forget(earlier);
            }
            return;
        }
        LogRecord.kind(record, LogRecord.LIVE);
        if (earlier == Log.NONE) {
            admit(scratch.hash(), position);
        } else {
            succeed(scratch.hash(), earlier, position);
        }
        owner.recovered(record);
    }

    /** Makes garbage of all its records at once. {@link #rows} goes on to tell how many there were. */
    void abandon() {
        log.countLive(-bytes);
        owner.count(-rows, -bytes);
    }

    private void admit(long hash, long position) {
        index.add(hash, position);
        count(1, LogRecord.bytes(log.address(position)));
    }

    private void succeed(long hash, long from, long to) {
        long old = log.address(from);
        index.move(hash, from, to);
        LogRecord.kind(old, LogRecord.STALE);
        count(0, LogRecord.bytes(log.address(to)) - LogRecord.bytes(old));
    }

    private long copy(long from, int valueBytes, long valueCapacity, int kind) {
        int keyBytes = LogRecord.keyBytes(from);
        int recordBytes = LogRecord.bytesFor(keyBytes, valueCapacity);
        int keptBytes =
                LogRecord.HEADER_BYTES + LogRecord.align(keyBytes) + Math.min(valueBytes, LogRecord.valueBytes(from));
        long position = log.append(recordBytes);
        long to = log.address(position);
        Native.zero(to + (keptBytes & ~7), recordBytes - (keptBytes & ~7));
        Native.copy(from, to, keptBytes);
        LogRecord.start(to, recordBytes, id, kind);
        LogRecord.valueBytes(to, valueBytes);
        return position;
    }

    private void count(long moreRows, long moreBytes) {
        rows += moreRows;
        bytes += moreBytes;
        log.countLive(moreBytes);
        owner.count(moreRows, moreBytes);
    }
}
