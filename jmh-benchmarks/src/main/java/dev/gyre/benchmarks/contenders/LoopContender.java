package dev.gyre.benchmarks.contenders;

import dev.gyre.benchmarks.harness.Harness;
import dev.gyre.benchmarks.harness.PlainLoop;
import dev.gyre.benchmarks.harness.Probe;

/** Floor: the work is done on the sender's thread, with no hand-off and no checkpoints. */
public final class LoopContender {
    private LoopContender() {}

    public static void main(String[] args) {
        Harness.run((workload, variant, forLatency, scratch) -> PlainLoop.of(workload, Probe.SINK), args);
    }
}
