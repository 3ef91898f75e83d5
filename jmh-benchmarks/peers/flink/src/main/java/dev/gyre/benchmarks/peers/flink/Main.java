package dev.gyre.benchmarks.peers.flink;

import dev.gyre.benchmarks.harness.CardHistory;
import dev.gyre.benchmarks.harness.Feed;
import dev.gyre.benchmarks.harness.Harness;
import dev.gyre.benchmarks.harness.Peer;
import dev.gyre.benchmarks.harness.Probe;
import dev.gyre.benchmarks.harness.Receiver;
import dev.gyre.benchmarks.harness.Txn;
import dev.gyre.benchmarks.harness.Workload;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.stream.Stream;
import org.apache.flink.api.common.eventtime.Watermark;
import org.apache.flink.api.common.eventtime.WatermarkGenerator;
import org.apache.flink.api.common.eventtime.WatermarkOutput;
import org.apache.flink.api.common.eventtime.WatermarkStrategy;
import org.apache.flink.api.common.functions.AggregateFunction;
import org.apache.flink.api.common.functions.OpenContext;
import org.apache.flink.api.common.functions.RichMapFunction;
import org.apache.flink.api.common.state.ValueState;
import org.apache.flink.api.common.state.ValueStateDescriptor;
import org.apache.flink.api.common.typeinfo.Types;
import org.apache.flink.api.connector.sink2.Sink;
import org.apache.flink.api.connector.sink2.SinkWriter;
import org.apache.flink.api.connector.sink2.WriterInitContext;
import org.apache.flink.configuration.Configuration;
import org.apache.flink.streaming.api.datastream.DataStream;
import org.apache.flink.streaming.api.datastream.DataStreamUtils;
import org.apache.flink.streaming.api.datastream.KeyedStream;
import org.apache.flink.streaming.api.environment.StreamExecutionEnvironment;
import org.apache.flink.streaming.api.functions.windowing.WindowFunction;
import org.apache.flink.streaming.api.windowing.assigners.TumblingEventTimeWindows;
import org.apache.flink.streaming.api.windowing.windows.TimeWindow;
import org.apache.flink.util.Collector;

/** Flink DataStream on a MiniCluster. Variants: chained (reinterpretAsKeyedStream) and keyby. */
public final class Main implements Peer {
    private Path checkpointDir;

    public static void main(String[] args) {
        Harness.run(new Main(), args);
    }

    @Override
    public Receiver start(Workload workload, String variant, boolean forLatency, Path scratch) throws Exception {
        boolean chained = !variant.equals("flink:keyby");
        checkpointDir = scratch.resolve("checkpoints");
        Configuration config = new Configuration();
        Stream.of(
                        "jobmanager.rpc.address",
                        "jobmanager.bind-host",
                        "taskmanager.host",
                        "taskmanager.bind-host",
                        "rest.address",
                        "rest.bind-address")
                .forEach(key -> config.setString(key, "127.0.0.1"));
        config.setString("rest.bind-port", "0");
        config.setString("pipeline.object-reuse", "true");
        config.setString("pipeline.generic-types", "false");
        config.setString("state.backend.type", "hashmap");
        config.setString("restart-strategy.type", "none");
        config.setString("execution.checkpointing.dir", checkpointDir.toUri().toString());
        StreamExecutionEnvironment env = StreamExecutionEnvironment.createLocalEnvironment(1, config);
        env.setBufferTimeout(Long.getLong("bufferTimeout", forLatency ? 1 : 100));
        long interval = Long.getLong("checkpointMs", 1000);
        if (interval > 0) {
            env.enableCheckpointing(interval);
        }

        boolean spin = Boolean.parseBoolean(System.getProperty("spin", String.valueOf(chained)));
        Feed feed = Feed.open(1 << 16, !spin);
        WatermarkStrategy<Txn> watermarks = workload == Workload.W
                ? WatermarkStrategy.forGenerator(context -> new EverySecond())
                : WatermarkStrategy.noWatermarks();
        DataStream<Txn> txns = env.fromSource(new FeedSource(spin), watermarks, "feed", Types.POJO(Txn.class));
        DataStream<Result> results = switch (workload) {
            case S -> txns.filter(t -> Workload.keep(t.amount, t.category)).map(new Project());
            case F -> byCard(txns, chained).map(new Score());
            case W ->
                byCard(txns, chained)
                        .window(TumblingEventTimeWindows.of(Duration.ofMillis(Workload.WINDOW_MS)))
                        .aggregate(new CountAndSum(), new Label());
        };
        results.sinkTo(new ProbeSink(workload == Workload.W));
        env.executeAsync();
        return feed;
    }

    @Override
    public long checkpoints() throws Exception {
        long highest = 0;
        if (Files.exists(checkpointDir)) {
            for (File job : checkpointDir.toFile().listFiles()) {
                for (String name : job.list(
                        (dir, n) -> Files.exists(dir.toPath().resolve(n).resolve("_metadata")))) {
                    highest = Math.max(highest, Long.parseLong(name.substring("chk-".length())));
                }
            }
        }
        return highest;
    }

    private static KeyedStream<Txn, Long> byCard(DataStream<Txn> txns, boolean chained) {
        return chained
                ? DataStreamUtils.reinterpretAsKeyedStream(txns, t -> t.card, Types.LONG)
                : txns.keyBy(t -> t.card, Types.LONG);
    }

    /** An output row; for W, {@code id} is the card. */
    public static final class Result {
        public long id;
        public double value;
        public long count;
        public long windowEnd;

        Result set(long id, double value) {
            this.id = id;
            this.value = value;
            return this;
        }
    }

    private static final class EverySecond implements WatermarkGenerator<Txn> {
        @Override
        public void onEvent(Txn txn, long time, WatermarkOutput output) {
            if (time % 1000 == 0) {
                output.emitWatermark(new Watermark(time - 1));
            }
        }

        @Override
        public void onPeriodicEmit(WatermarkOutput output) {}
    }

    private static final class Project extends RichMapFunction<Txn, Result> {
        private transient Result reused;

        @Override
        public void open(OpenContext context) {
            reused = new Result();
        }

        @Override
        public Result map(Txn t) {
            return reused.set(t.id, Workload.project(t.amount, t.category));
        }
    }

    private static final class Score extends RichMapFunction<Txn, Result> {
        private transient Result reused;
        private transient ValueState<CardHistory> state;

        @Override
        public void open(OpenContext context) {
            reused = new Result();
            state = getRuntimeContext().getState(new ValueStateDescriptor<>("history", new HistorySerializer()));
        }

        @Override
        public Result map(Txn t) throws Exception {
            CardHistory history = state.value();
            if (history == null) {
                history = new CardHistory();
            }
            double score = history.score(t.card, t.amount, t.category, t.time);
            state.update(history);
            return reused.set(t.id, score);
        }
    }

    private static final class CountAndSum implements AggregateFunction<Txn, Result, Result> {
        @Override
        public Result createAccumulator() {
            return new Result();
        }

        @Override
        public Result add(Txn txn, Result total) {
            total.count++;
            total.value += txn.amount;
            return total;
        }

        @Override
        public Result getResult(Result total) {
            return total;
        }

        @Override
        public Result merge(Result a, Result b) {
            a.count += b.count;
            a.value += b.value;
            return a;
        }
    }

    private static final class Label implements WindowFunction<Result, Result, Long, TimeWindow> {
        @Override
        public void apply(Long card, TimeWindow window, Iterable<Result> totals, Collector<Result> out) {
            Result total = totals.iterator().next();
            total.id = card;
            total.windowEnd = window.getEnd();
            out.collect(total);
        }
    }

    private static final class ProbeSink implements Sink<Result> {
        private final boolean windows;

        ProbeSink(boolean windows) {
            this.windows = windows;
        }

        @Override
        public SinkWriter<Result> createWriter(WriterInitContext context) {
            return new SinkWriter<>() {
                @Override
                public void write(Result r, Context ignored) {
                    if (windows) {
                        Probe.SINK.window(r.windowEnd, r.id, r.count, r.value);
                    } else {
                        Probe.SINK.row(r.id, r.value);
                    }
                }

                @Override
                public void flush(boolean endOfInput) {}

                @Override
                public void close() {}
            };
        }
    }
}
