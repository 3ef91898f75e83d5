package dev.gyre.io.internal.socket;

import dev.gyre.api.DataType;
import dev.gyre.api.StructType;
import dev.gyre.connector.Connector;
import dev.gyre.connector.ConnectorContext;
import dev.gyre.connector.Options;
import dev.gyre.connector.Source;
import dev.gyre.io.internal.Contexts;
import dev.gyre.io.internal.EndlessFormats;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Lines of text from a TCP server, for trying things out. */
public final class SocketConnector implements Connector {
    private static final String INCLUDE_TIMESTAMP = "includeTimestamp";

    @Override
    public String format() {
        return "socket";
    }

    @Override
    public StructType schema(@Nullable StructType declared, ConnectorContext context) {
        StructType columns = new StructType().add("value", DataType.STRING);
        boolean timed = context.options().getBoolean(INCLUDE_TIMESTAMP, false);
        return EndlessFormats.schema(
                format(), timed ? columns.add("timestamp", DataType.TIMESTAMP) : columns, declared, context);
    }

    @Override
    public Source source(StructType schema, ConnectorContext context) {
        Options options = context.options();
        options.allowOnly(List.of("host", "port", INCLUDE_TIMESTAMP));
        String host = options.require("host");
        String port = options.require("port");
        if (!port.matches("[1-9][0-9]{0,4}") || Integer.parseInt(port) > 0xFFFF) {
            throw options.invalid("port", "a number from 1 to 65535");
        }
        return new SocketSource(
                host, Integer.parseInt(port), schema, Contexts.settings(context).maxRowBytes());
    }
}
