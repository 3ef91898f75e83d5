package dev.gyre.engine.internal.runtime.rehearsal;

import dev.gyre.api.Row;
import dev.gyre.connector.HeldOutput;
import dev.gyre.connector.OutputNumber;
import dev.gyre.connector.Sink;
import dev.gyre.connector.SinkContext;

/** Stands for a sink during a warm-up. */
public final class DiscardingSink implements Sink {
    @Override
    public String destination() {
        return "nowhere";
    }

    @Override
    public Guarantee guarantee() {
        return Guarantee.AT_LEAST_ONCE;
    }

    @Override
    public HeldOutput open(SinkContext context) {
        return HeldOutput.NOTHING;
    }

    @Override
    public void write(Row row, OutputNumber number) {}
}
