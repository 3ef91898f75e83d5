package dev.gyre.benchmarks.contenders;

import com.lmax.disruptor.BusySpinWaitStrategy;
import com.lmax.disruptor.RingBuffer;
import com.lmax.disruptor.dsl.Disruptor;
import com.lmax.disruptor.dsl.ProducerType;
import com.lmax.disruptor.util.DaemonThreadFactory;
import dev.gyre.benchmarks.harness.Harness;
import dev.gyre.benchmarks.harness.Peer;
import dev.gyre.benchmarks.harness.PlainLoop;
import dev.gyre.benchmarks.harness.Probe;
import dev.gyre.benchmarks.harness.Receiver;
import dev.gyre.benchmarks.harness.Txn;
import dev.gyre.benchmarks.harness.Workload;
import java.nio.file.Path;

/** Floor: one hop to a handler that runs the plain loop, with no checkpoints. */
public final class DisruptorContender implements Peer {
    public static void main(String[] args) {
        Harness.run(new DisruptorContender(), args);
    }

    @Override
    public Receiver start(Workload workload, String variant, boolean forLatency, Path scratch) {
        Disruptor<Txn> disruptor = new Disruptor<>(
                Txn::new, 1 << 16, DaemonThreadFactory.INSTANCE, ProducerType.SINGLE, new BusySpinWaitStrategy());
        Receiver loop = PlainLoop.of(workload, Probe.SINK);
        disruptor.handleEventsWith((t, sequence, endOfBatch) -> loop.send(t.id, t.card, t.amount, t.category, t.time));
        RingBuffer<Txn> ring = disruptor.start();
        return (id, card, amount, category, time) -> {
            long sequence = ring.next();
            Txn txn = ring.get(sequence);
            txn.id = id;
            txn.card = card;
            txn.amount = amount;
            txn.category = category;
            txn.time = time;
            ring.publish(sequence);
        };
    }
}
