package dev.gyre.benchmarks.peers.jet;

import com.hazelcast.config.Config;
import com.hazelcast.config.JoinConfig;
import com.hazelcast.config.SerializerConfig;
import com.hazelcast.core.Hazelcast;
import com.hazelcast.jet.accumulator.LongDoubleAccumulator;
import com.hazelcast.jet.aggregate.AggregateOperation;
import com.hazelcast.jet.aggregate.AggregateOperation1;
import com.hazelcast.jet.config.JobConfig;
import com.hazelcast.jet.config.ProcessingGuarantee;
import com.hazelcast.jet.core.AbstractProcessor;
import com.hazelcast.jet.core.ProcessorMetaSupplier;
import com.hazelcast.jet.datamodel.KeyedWindowResult;
import com.hazelcast.jet.pipeline.Pipeline;
import com.hazelcast.jet.pipeline.Sinks;
import com.hazelcast.jet.pipeline.Sources;
import com.hazelcast.jet.pipeline.StreamSourceStage;
import com.hazelcast.jet.pipeline.StreamStage;
import com.hazelcast.jet.pipeline.WindowDefinition;
import com.hazelcast.nio.ObjectDataInput;
import com.hazelcast.nio.ObjectDataOutput;
import com.hazelcast.nio.serialization.StreamSerializer;
import dev.gyre.benchmarks.harness.CardHistory;
import dev.gyre.benchmarks.harness.Feed;
import dev.gyre.benchmarks.harness.Harness;
import dev.gyre.benchmarks.harness.Peer;
import dev.gyre.benchmarks.harness.Probe;
import dev.gyre.benchmarks.harness.Receiver;
import dev.gyre.benchmarks.harness.Txn;
import dev.gyre.benchmarks.harness.Workload;
import java.io.IOException;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicLong;

/** One embedded member with a cooperative source and sink. Its snapshots go to memory. */
public final class Main implements Peer {
    private static final AtomicLong SNAPSHOTS = new AtomicLong();

    public static void main(String[] args) {
        Harness.run(new Main(), args);
    }

    @Override
    public Receiver start(Workload workload, String variant, boolean forLatency, Path scratch) {
        Config config = isolatedConfig();
        config.getJetConfig()
                .setEnabled(true)
                .setBackupCount(0)
                .setCooperativeThreadCount(Integer.getInteger("threads", 1));
        if (forLatency) {
            String idle = System.getProperty("idleMicros", "0"); // 0 never parks.
            config.setProperty("hazelcast.jet.idle.cooperative.min.microseconds", idle);
            config.setProperty("hazelcast.jet.idle.cooperative.max.microseconds", idle);
        }
        config.getSerializationConfig()
                .addSerializerConfig(new SerializerConfig()
                        .setTypeClass(CardHistory.class)
                        .setImplementation(new HistorySerializer()));
        JobConfig job = new JobConfig();
        long interval = Long.getLong("checkpointMs", 1000);
        if (interval > 0) {
            job.setProcessingGuarantee(ProcessingGuarantee.EXACTLY_ONCE).setSnapshotIntervalMillis(interval);
        }
        Feed feed = Feed.open(1 << 16, false);
        Hazelcast.newHazelcastInstance(config).getJet().newJob(pipeline(workload), job);
        return feed;
    }

    @Override
    public long checkpoints() {
        return SNAPSHOTS.get();
    }

    /** No phone-home, no discovery of any kind, loopback only. */
    private static Config isolatedConfig() {
        Config config = new Config()
                .setClusterName("peers-" + ProcessHandle.current().pid())
                .setProperty("hazelcast.phone.home.enabled", "false")
                .setProperty("hazelcast.discovery.enabled", "false")
                .setProperty("hazelcast.socket.bind.any", "false")
                .setProperty("hazelcast.local.localAddress", "127.0.0.1")
                .setProperty("hazelcast.logging.type", "none");
        config.getNetworkConfig().setPort(0).getInterfaces().setEnabled(true).addInterface("127.0.0.1");
        JoinConfig join = config.getNetworkConfig().getJoin();
        join.getAutoDetectionConfig().setEnabled(false);
        join.getMulticastConfig().setEnabled(false);
        join.getTcpIpConfig().setEnabled(false);
        join.getAwsConfig().setEnabled(false);
        join.getGcpConfig().setEnabled(false);
        join.getAzureConfig().setEnabled(false);
        join.getKubernetesConfig().setEnabled(false);
        join.getEurekaConfig().setEnabled(false);
        return config;
    }

    private static Pipeline pipeline(Workload workload) {
        Pipeline pipeline = Pipeline.create();
        StreamSourceStage<Txn> txns = pipeline.readFrom(
                Sources.<Txn>streamFromProcessor("feed", ProcessorMetaSupplier.preferLocalParallelismOne(Source::new)));
        StreamStage<?> results = switch (workload) {
            case S ->
                txns.withoutTimestamps()
                        .filter(t -> Workload.keep(t.amount, t.category))
                        .map(t -> new Result(t.id, Workload.project(t.amount, t.category)));
            case F ->
                txns.withoutTimestamps()
                        .groupingKey(t -> t.card)
                        .mapStateful(
                                CardHistory::new,
                                (history, card, t) ->
                                        new Result(t.id, history.score(t.card, t.amount, t.category, t.time)));
            case W ->
                txns.withTimestamps(t -> t.time, 0)
                        .groupingKey(t -> t.card)
                        .window(WindowDefinition.tumbling(Workload.WINDOW_MS))
                        .aggregate(countAndSum());
        };
        results.writeTo(Sinks.fromProcessor("probe", ProcessorMetaSupplier.preferLocalParallelismOne(Sink::new)));
        return pipeline;
    }

    private static AggregateOperation1<Txn, LongDoubleAccumulator, LongDoubleAccumulator> countAndSum() {
        return AggregateOperation.withCreate(LongDoubleAccumulator::new)
                .<Txn>andAccumulate((total, t) -> {
                    total.setLong(total.getLong() + 1);
                    total.setDouble(total.getDouble() + t.amount);
                })
                .andCombine((total, other) -> {
                    total.setLong(total.getLong() + other.getLong());
                    total.setDouble(total.getDouble() + other.getDouble());
                })
                .andExportFinish(total -> new LongDoubleAccumulator(total.getLong(), total.getDouble()));
    }

    private record Result(long id, double value) {}

    private static final class Source extends AbstractProcessor {
        private final Feed feed = Feed.current();
        private Txn pending;
        private long next;

        @Override
        public boolean complete() {
            for (long limit = feed.published(); next < limit; next++) {
                if (pending == null) {
                    pending = feed.read(next, new Txn());
                }
                if (!tryEmit(pending)) {
                    break;
                }
                pending = null;
            }
            feed.release(next);
            return false;
        }

        @Override
        public boolean snapshotCommitFinish(boolean success) {
            SNAPSHOTS.addAndGet(success ? 1 : 0);
            return true;
        }
    }

    private static final class Sink extends AbstractProcessor {
        @Override
        protected boolean tryProcess(int ordinal, Object item) {
            if (item instanceof Result result) {
                Probe.SINK.row(result.id(), result.value());
            } else {
                KeyedWindowResult<?, ?> window = (KeyedWindowResult<?, ?>) item;
                LongDoubleAccumulator total = (LongDoubleAccumulator) window.result();
                Probe.SINK.window(window.end(), (Long) window.key(), total.getLong(), total.getDouble());
            }
            return true;
        }
    }

    private static final class HistorySerializer implements StreamSerializer<CardHistory> {
        @Override
        public int getTypeId() {
            return 1;
        }

        @Override
        public void write(ObjectDataOutput out, CardHistory history) throws IOException {
            out.write(history.toBytes());
        }

        @Override
        public CardHistory read(ObjectDataInput in) throws IOException {
            return CardHistory.read(in);
        }
    }
}
