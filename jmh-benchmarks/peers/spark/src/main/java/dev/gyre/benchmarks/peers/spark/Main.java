package dev.gyre.benchmarks.peers.spark;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.expr;
import static org.apache.spark.sql.functions.window;

import dev.gyre.benchmarks.harness.CardHistory;
import dev.gyre.benchmarks.harness.Feed;
import dev.gyre.benchmarks.harness.Harness;
import dev.gyre.benchmarks.harness.Peer;
import dev.gyre.benchmarks.harness.Probe;
import dev.gyre.benchmarks.harness.Receiver;
import dev.gyre.benchmarks.harness.Workload;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Iterator;
import java.util.List;
import org.apache.spark.api.java.function.FlatMapGroupsWithStateFunction;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Encoder;
import org.apache.spark.sql.Encoders;
import org.apache.spark.sql.ForeachWriter;
import org.apache.spark.sql.KeyValueGroupedDataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.RowFactory;
import org.apache.spark.sql.SparkSession;
import org.apache.spark.sql.streaming.GroupState;
import org.apache.spark.sql.streaming.GroupStateTimeout;
import org.apache.spark.sql.streaming.OutputMode;
import org.apache.spark.sql.streaming.StatefulProcessor;
import org.apache.spark.sql.streaming.TTLConfig;
import org.apache.spark.sql.streaming.TimeMode;
import org.apache.spark.sql.streaming.TimerValues;
import org.apache.spark.sql.streaming.Trigger;
import org.apache.spark.sql.streaming.ValueState;
import org.apache.spark.sql.types.StructType;
import scala.jdk.javaapi.CollectionConverters;

/** Structured Streaming in local mode. Variants: batch, continuous and realtime. */
public final class Main implements Peer {
    public static void main(String[] args) {
        Harness.run(new Main(), args);
    }

    @Override
    public Receiver start(Workload workload, String variant, boolean forLatency, Path scratch) throws Exception {
        boolean realTime = variant.equals("spark:realtime");
        SparkSession.Builder builder = SparkSession.builder()
                .master("local[2]")
                .config("spark.ui.enabled", false)
                .config("spark.driver.host", "127.0.0.1")
                .config("spark.driver.bindAddress", "127.0.0.1")
                .config("spark.log.level", "ERROR")
                .config("spark.sql.shuffle.partitions", 1)
                .config("spark.shuffle.compress", false)
                .config("spark.sql.streaming.pollingDelay", "1ms")
                .config("spark.sql.streaming.checkpoint.fileChecksum.enabled", false)
                .config(
                        "spark.sql.streaming.checkpointFileManagerClass",
                        "org.apache.spark.sql.execution.streaming.checkpointing.FileSystemBasedCheckpointFileManager")
                .config("spark.hadoop.fs.file.impl", PlainFileSystem.class.getName())
                .config("spark.sql.streaming.realTimeMode.minBatchDuration", 1000);
        if (realTime) {
            builder.config(
                            "spark.sql.streaming.stateStore.providerClass",
                            "org.apache.spark.sql.execution.streaming.state.RocksDBStateStoreProvider")
                    .config("spark.sql.streaming.stateStore.rocksdb.changelogCheckpointing.enabled", true)
                    .config("spark.sql.streaming.stateStore.rocksdb.trackTotalNumberOfRows", false)
                    .config("spark.shuffle.streaming.networkBufferMaxWaitTimeMs", forLatency ? 1 : 50);
        }
        // A micro-batch is at most one ring, so it gets a large one.
        int batchBits = workload == Workload.S ? 22 : 20;
        Feed feed = Feed.open(1 << (variant.equals("spark:batch") ? batchBits : 16), false);
        Dataset<Row> txns = builder.getOrCreate()
                .readStream()
                .format(FeedSource.class.getName())
                .load();
        Dataset<Row> results = switch (workload) {
            case S ->
                txns.where("amount > 10 and category != " + Workload.DROPPED_CATEGORY)
                        .selectExpr("id", "amount * 1.25d + category as value");
            case F -> fraud(txns, realTime);
            case W ->
                txns.withWatermark("time", "0 seconds")
                        .groupBy(window(col("time"), "1 minute"), col("card"))
                        .agg(expr("count(*) as n"), expr("sum(amount) as total"))
                        .selectExpr("unix_millis(window.end)", "card", "n", "total");
        };
        long interval = Long.getLong("checkpointMs", 1000);
        results.writeStream()
                .outputMode(workload == Workload.W ? "append" : "update")
                .option("checkpointLocation", scratch.resolve("checkpoints").toString())
                .trigger(
                        switch (variant) {
                            case "spark:batch" -> Trigger.ProcessingTime(0);
                            case "spark:continuous" -> Trigger.Continuous(interval);
                            case "spark:realtime" -> Trigger.RealTime(interval);
                            default -> throw new IllegalArgumentException(variant);
                        })
                .foreach(new ProbeSink(workload == Workload.W))
                .start();
        return feed;
    }

    @Override
    public long checkpoints() {
        return FeedSource.commits;
    }

    private static Dataset<Row> fraud(Dataset<Row> txns, boolean realTime) {
        Dataset<Row> rows = txns.selectExpr("id", "card", "amount", "category", "unix_millis(time) as time");
        KeyValueGroupedDataset<Long, Row> byCard = rows.groupBy("card").as(Encoders.LONG(), rows.encoder());
        Encoder<Row> scores = Encoders.row(StructType.fromDDL("id long, value double"));
        return realTime
                ? byCard.transformWithState(new RealTimeScore(), TimeMode.None(), OutputMode.Update(), scores)
                : byCard.flatMapGroupsWithState(
                        new BatchScore(),
                        OutputMode.Update(),
                        Encoders.BINARY(),
                        scores,
                        GroupStateTimeout.NoTimeout());
    }

    /** Replaces each row with its score, in id order (Spark promises none), and returns the new state. */
    private static byte[] score(byte[] state, List<Row> rows) {
        CardHistory history = state == null ? new CardHistory() : CardHistory.fromBytes(state);
        rows.sort(Comparator.comparingLong(row -> row.getLong(0)));
        rows.replaceAll(row -> RowFactory.create(
                row.getLong(0), history.score(row.getLong(1), row.getDouble(2), row.getInt(3), row.getLong(4))));
        return history.toBytes();
    }

    private static final class BatchScore implements FlatMapGroupsWithStateFunction<Long, Row, byte[], Row> {
        @Override
        public Iterator<Row> call(Long card, Iterator<Row> input, GroupState<byte[]> state) {
            List<Row> rows = new ArrayList<>();
            input.forEachRemaining(rows::add);
            state.update(score(state.exists() ? state.get() : null, rows));
            return rows.iterator();
        }
    }

    private static final class RealTimeScore extends StatefulProcessor<Long, Row, Row> {
        private transient ValueState<byte[]> state;

        @Override
        public void init(OutputMode outputMode, TimeMode timeMode) {
            state = getHandle().getValueState("history", Encoders.BINARY(), TTLConfig.NONE());
        }

        @Override
        public scala.collection.Iterator<Row> handleInputRows(
                Long card, scala.collection.Iterator<Row> input, TimerValues timers) {
            List<Row> rows = new ArrayList<>();
            CollectionConverters.asJava(input).forEachRemaining(rows::add);
            state.update(score(state.get(), rows));
            return CollectionConverters.asScala(rows.iterator());
        }
    }

    private static final class ProbeSink extends ForeachWriter<Row> {
        private final boolean windows;

        ProbeSink(boolean windows) {
            this.windows = windows;
        }

        @Override
        public boolean open(long partition, long epoch) {
            return true;
        }

        @Override
        public void process(Row row) {
            if (windows) {
                Probe.SINK.window(row.getLong(0), row.getLong(1), row.getLong(2), row.getDouble(3));
            } else {
                Probe.SINK.row(row.getLong(0), row.getDouble(1));
            }
        }

        @Override
        public void close(Throwable error) {}
    }
}
