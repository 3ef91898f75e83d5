package dev.gyre.io.internal.console;

import dev.gyre.api.Row;
import dev.gyre.api.StructType;
import dev.gyre.connector.Connector;
import dev.gyre.connector.ConnectorContext;
import dev.gyre.connector.HeldOutput;
import dev.gyre.connector.OutputMode;
import dev.gyre.connector.OutputNumber;
import dev.gyre.connector.Sink;
import dev.gyre.connector.SinkContext;
import java.util.List;

/** Discards every row, as Spark's format of this name does. */
public final class NoopConnector implements Connector {
    private static final String FORMAT = "noop";

    @Override
    public String format() {
        return FORMAT;
    }

    @Override
    public Sink sink(StructType schema, OutputMode mode, ConnectorContext context) {
        context.options().allowOnly(List.of("saveMode"));
        return new Discarding();
    }

    private static final class Discarding implements Sink {
        @Override
        public String destination() {
            return FORMAT;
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
}
