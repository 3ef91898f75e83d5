package dev.gyre.benchmarks.peers.spark;

import dev.gyre.benchmarks.harness.Feed;
import dev.gyre.benchmarks.harness.Txn;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.apache.spark.sql.catalyst.InternalRow;
import org.apache.spark.sql.catalyst.expressions.codegen.UnsafeRowWriter;
import org.apache.spark.sql.connector.catalog.SupportsRead;
import org.apache.spark.sql.connector.catalog.Table;
import org.apache.spark.sql.connector.catalog.TableCapability;
import org.apache.spark.sql.connector.catalog.TableProvider;
import org.apache.spark.sql.connector.expressions.Transform;
import org.apache.spark.sql.connector.read.InputPartition;
import org.apache.spark.sql.connector.read.PartitionReaderFactory;
import org.apache.spark.sql.connector.read.Scan;
import org.apache.spark.sql.connector.read.ScanBuilder;
import org.apache.spark.sql.connector.read.streaming.ContinuousPartitionReader;
import org.apache.spark.sql.connector.read.streaming.ContinuousPartitionReaderFactory;
import org.apache.spark.sql.connector.read.streaming.ContinuousStream;
import org.apache.spark.sql.connector.read.streaming.MicroBatchStream;
import org.apache.spark.sql.connector.read.streaming.Offset;
import org.apache.spark.sql.connector.read.streaming.PartitionOffset;
import org.apache.spark.sql.connector.read.streaming.SupportsRealTimeMode;
import org.apache.spark.sql.connector.read.streaming.SupportsRealTimeRead;
import org.apache.spark.sql.types.StructType;
import org.apache.spark.sql.util.CaseInsensitiveStringMap;

/** The feed as a one-partition source for all three of Spark's modes. It cannot replay. */
public final class FeedSource implements TableProvider {
    static final StructType SCHEMA = StructType.fromDDL(
            "id long not null, card long not null, amount double not null, category int not null, time timestamp not null");
    static volatile long commits;

    @Override
    public StructType inferSchema(CaseInsensitiveStringMap options) {
        return SCHEMA;
    }

    @Override
    public Table getTable(StructType schema, Transform[] partitioning, Map<String, String> properties) {
        return new FeedTable();
    }

    private static final class FeedTable implements SupportsRead, Scan {
        @Override
        public String name() {
            return "feed";
        }

        @Override
        @SuppressWarnings("deprecation")
        public StructType schema() {
            return SCHEMA;
        }

        @Override
        public StructType readSchema() {
            return SCHEMA;
        }

        @Override
        public Set<TableCapability> capabilities() {
            return Set.of(TableCapability.MICRO_BATCH_READ, TableCapability.CONTINUOUS_READ);
        }

        @Override
        public ScanBuilder newScanBuilder(CaseInsensitiveStringMap options) {
            return () -> this;
        }

        @Override
        public MicroBatchStream toMicroBatchStream(String checkpoint) {
            return new Stream();
        }

        @Override
        public ContinuousStream toContinuousStream(String checkpoint) {
            return new Stream();
        }
    }

    private static final class Position extends Offset {
        final long id;

        Position(long id) {
            this.id = id;
        }

        @Override
        public String json() {
            return Long.toString(id);
        }
    }

    private record Mark(long id) implements PartitionOffset {}

    private record Range(long from, long to) implements InputPartition {}

    private static final class Stream implements MicroBatchStream, ContinuousStream, SupportsRealTimeMode {
        @Override
        public Offset initialOffset() {
            return new Position(0);
        }

        @Override
        public Offset latestOffset() {
            return new Position(Feed.current().published());
        }

        @Override
        public Offset deserializeOffset(String json) {
            return new Position(Long.parseLong(json));
        }

        @Override
        public Offset mergeOffsets(PartitionOffset[] offsets) {
            return new Position(((Mark) offsets[0]).id());
        }

        @Override
        public InputPartition[] planInputPartitions(Offset start, Offset end) {
            return new InputPartition[] {new Range(Long.parseLong(start.json()), Long.parseLong(end.json()))};
        }

        @Override
        public InputPartition[] planInputPartitions(Offset start) {
            return planInputPartitions(start, new Position(Long.MAX_VALUE));
        }

        @Override
        public PartitionReaderFactory createReaderFactory() {
            return new Readers(false);
        }

        @Override
        public ContinuousPartitionReaderFactory createContinuousReaderFactory() {
            return new Readers(true);
        }

        @Override
        public void commit(Offset end) {
            commits++;
        }

        @Override
        public void stop() {}
    }

    private record Readers(boolean continuous) implements ContinuousPartitionReaderFactory {
        @Override
        public ContinuousPartitionReader<InternalRow> createReader(InputPartition partition) {
            return new Reader((Range) partition, continuous);
        }
    }

    private static final class Reader
            implements ContinuousPartitionReader<InternalRow>, SupportsRealTimeRead<InternalRow> {
        /** Whether an idle reader spins, or parks to leave the core to Spark's other threads. */
        private static final boolean SPIN = Boolean.getBoolean("spin");

        private final Feed feed = Feed.current();
        private final Txn txn = new Txn();
        private final UnsafeRowWriter writer = new UnsafeRowWriter(5);
        private final boolean copies;
        private final long end;
        private long next;
        private long limit;

        Reader(Range range, boolean copies) {
            this.copies = copies;
            next = limit = range.from();
            end = range.to();
        }

        @Override
        public boolean next() {
            return next < end && advance(Long.MAX_VALUE);
        }

        @Override
        public RecordStatus nextWithTimeout(Long timeoutMillis) {
            return RecordStatus.newStatusWithoutArrivalTime(advance(timeoutMillis));
        }

        @Override
        public RecordStatus nextWithTimeout(Long startMillis, Long timeoutMillis) {
            return nextWithTimeout(timeoutMillis);
        }

        private boolean advance(long timeoutMillis) {
            if (next == limit) {
                feed.release(next);
                long start = System.nanoTime();
                while ((limit = Math.min(feed.published(), next + 1024)) == next) {
                    if ((System.nanoTime() - start) / 1_000_000 >= timeoutMillis) {
                        return false;
                    } else if (SPIN) {
                        Thread.onSpinWait();
                    } else {
                        LockSupport.parkNanos(1);
                    }
                }
            }
            feed.read(next++, txn);
            return true;
        }

        @Override
        public InternalRow get() {
            writer.write(0, txn.id);
            writer.write(1, txn.card);
            writer.write(2, txn.amount);
            writer.write(3, txn.category);
            writer.write(4, txn.time * 1000);
            writer.getRow().setTotalSize(48);
            return copies ? writer.getRow().copy() : writer.getRow();
        }

        @Override
        public PartitionOffset getOffset() {
            return new Mark(next);
        }

        @Override
        public void close() {
            feed.release(next);
        }
    }
}
