package dev.gyre.benchmarks.peers.flink;

import dev.gyre.benchmarks.harness.Feed;
import dev.gyre.benchmarks.harness.Txn;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.flink.api.connector.source.Boundedness;
import org.apache.flink.api.connector.source.ReaderOutput;
import org.apache.flink.api.connector.source.Source;
import org.apache.flink.api.connector.source.SourceReader;
import org.apache.flink.api.connector.source.SourceReaderContext;
import org.apache.flink.api.connector.source.SplitEnumerator;
import org.apache.flink.api.connector.source.SplitEnumeratorContext;
import org.apache.flink.api.connector.source.lib.NumberSequenceSource;
import org.apache.flink.api.connector.source.lib.NumberSequenceSource.NumberSequenceSplit;
import org.apache.flink.core.io.InputStatus;
import org.apache.flink.core.io.SimpleVersionedSerializer;

/** Reads the feed on the task thread. Split bookkeeping is borrowed from Flink's sequence source. */
final class FeedSource implements Source<Txn, NumberSequenceSplit, Collection<NumberSequenceSplit>> {
    private final NumberSequenceSource splits = new NumberSequenceSource(0, Long.MAX_VALUE - 1);
    private final boolean spin;

    FeedSource(boolean spin) {
        this.spin = spin;
    }

    @Override
    public Boundedness getBoundedness() {
        return Boundedness.CONTINUOUS_UNBOUNDED;
    }

    @Override
    public SplitEnumerator<NumberSequenceSplit, Collection<NumberSequenceSplit>> createEnumerator(
            SplitEnumeratorContext<NumberSequenceSplit> context) {
        return splits.createEnumerator(context);
    }

    @Override
    public SplitEnumerator<NumberSequenceSplit, Collection<NumberSequenceSplit>> restoreEnumerator(
            SplitEnumeratorContext<NumberSequenceSplit> context, Collection<NumberSequenceSplit> state) {
        return splits.restoreEnumerator(context, state);
    }

    @Override
    public SimpleVersionedSerializer<NumberSequenceSplit> getSplitSerializer() {
        return splits.getSplitSerializer();
    }

    @Override
    public SimpleVersionedSerializer<Collection<NumberSequenceSplit>> getEnumeratorCheckpointSerializer() {
        return splits.getEnumeratorCheckpointSerializer();
    }

    @Override
    public SourceReader<Txn, NumberSequenceSplit> createReader(SourceReaderContext context) {
        return new SourceReader<>() {
            private final Feed feed = Feed.current();
            private final Txn reused = new Txn();
            private long next;
            private long limit;

            @Override
            public InputStatus pollNext(ReaderOutput<Txn> output) {
                if (next == limit) {
                    feed.release(next);
                    limit = Math.min(feed.published(), next + 1024);
                    if (next == limit) {
                        return spin ? InputStatus.MORE_AVAILABLE : InputStatus.NOTHING_AVAILABLE;
                    }
                }
                output.collect(feed.read(next++, reused), reused.time);
                return InputStatus.MORE_AVAILABLE;
            }

            @Override
            public CompletableFuture<Void> isAvailable() {
                return spin ? CompletableFuture.completedFuture(null) : feed.available(next);
            }

            @Override
            public List<NumberSequenceSplit> snapshotState(long checkpointId) {
                return List.of(new NumberSequenceSplit("feed", next, Long.MAX_VALUE - 1));
            }

            @Override
            public void start() {}

            @Override
            public void addSplits(List<NumberSequenceSplit> assigned) {}

            @Override
            public void notifyNoMoreSplits() {}

            @Override
            public void close() {}
        };
    }
}
