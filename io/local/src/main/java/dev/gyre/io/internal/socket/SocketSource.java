package dev.gyre.io.internal.socket;

import static java.util.Objects.requireNonNull;

import dev.gyre.api.GyreException;
import dev.gyre.api.Row;
import dev.gyre.api.StructType;
import dev.gyre.connector.BadRecordException;
import dev.gyre.connector.Source;
import dev.gyre.connector.Split;
import dev.gyre.connector.SplitReader;
import dev.gyre.operators.internal.DataException;
import dev.gyre.operators.internal.Limit;
import dev.gyre.operators.internal.function.text.Utf8;
import dev.gyre.operators.internal.row.RowView;
import dev.gyre.operators.internal.row.RowWriter;
import dev.gyre.operators.internal.row.Slice;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Duration;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** One connection. A split is what had arrived at one moment, and is held in memory until it is read. */
final class SocketSource implements Source {
    private static final int CONNECT_MILLIS = 10_000;

    private final String host;
    private final int port;
    private final String address;
    private final StructType schema;
    private final int maxRowBytes;
    /** Keeps the splits of this connection apart from those of earlier runs. */
    private final String connection = UUID.randomUUID().toString().substring(0, 8);

    private final Map<Split, List<LineReceiver.Arrival>> unread = new HashMap<>();
    private @Nullable Socket socket;
    private @Nullable LineReceiver receiver;
    private @Nullable Thread receiving;
    private @Nullable List<Split> available;
    private long splits;
    private long lines;

    SocketSource(String host, int port, StructType schema, int maxRowBytes) {
        this.host = host;
        this.port = port;
        this.schema = schema;
        this.maxRowBytes = maxRowBytes;
        address = host + ":" + port;
    }

    @Override
    public String identity() {
        return "socket:" + address;
    }

    @Override
    public void open() throws IOException {
        socket = new Socket();
        try {
            socket.connect(new InetSocketAddress(host, port), CONNECT_MILLIS);
        } catch (IOException e) {
            throw new GyreException(
                    "CONNECTION_FAILED",
                    "Cannot connect to %s (%s). Start the server first, for example with nc -lk %d."
                            .formatted(address, e, port),
                    e);
        }
        socket.setKeepAlive(true);
        receiver = new LineReceiver(address, socket.getInputStream(), maxRowBytes);
        receiving = new Thread(receiver, "gyre-socket-" + address);
        receiving.setDaemon(true);
        receiving.start();
    }

    @Override
    public boolean replayable() {
        return false;
    }

    @Override
    public void skip(Split split) {}

    @Override
    public void limitToAvailable() {
        available = discover();
    }

    @Override
    public List<Split> discover() {
        return await(Duration.ZERO);
    }

    @Override
    public boolean awaitable() {
        return available == null;
    }

    @Override
    public List<Split> await(Duration timeout) {
        if (available != null) {
            List<Split> rest = available;
            available = List.of();
            return rest;
        }
        try {
            List<LineReceiver.Arrival> arrivals = requireNonNull(receiver).take(timeout);
            if (arrivals.isEmpty()) {
                return List.of();
            }
            Split split = new Split(address, connection + " " + ++splits);
            unread.put(split, arrivals);
            return List.of(split);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return List.of();
        }
    }

    /** What an earlier run had received but not yet taken is gone. */
    @Override
    public SplitReader read(Split split) {
        List<LineReceiver.Arrival> arrivals = unread.remove(split);
        return new Lines(arrivals == null ? List.of() : arrivals);
    }

    @Override
    public void close() throws IOException {
        if (receiving != null) {
            receiving.interrupt();
        }
        if (socket != null) {
            socket.close();
        }
    }

    private final class Lines implements SplitReader {
        private final Iterator<LineReceiver.Arrival> arrivals;
        private final RowWriter writer = new RowWriter(schema.size(), maxRowBytes);
        private final RowView view = new RowView(schema);
        private final Slice line = new Slice();
        private Slice text = new Slice();
        private long timeMicros;
        private int at;

        Lines(List<LineReceiver.Arrival> arrivals) {
            this.arrivals = arrivals.iterator();
        }

        @Override
        public @Nullable Row next() {
            if (at == text.length() && !arrivals.hasNext()) {
                return null;
            }
            lines++;
            if (at == text.length()) {
                begin(arrivals.next());
            }
            cutLine();
            if (!Utf8.isValid(line)) {
                throw bad("MALFORMED_CHARACTER_CODING", "The line is not UTF-8.", line.toBytes());
            }
            try {
                writer.reset().setSlice(0, line);
            } catch (DataException e) {
                throw bad(e.condition(), e.reason(), new byte[0]);
            }
            if (schema.size() > 1) {
                writer.setLong(1, timeMicros);
            }
            return view.wrap(writer.row());
        }

        private void begin(LineReceiver.Arrival arrival) {
            text = Slice.of(arrival.lines());
            timeMicros = arrival.timeMicros();
            at = 0;
            if (arrival.oversized()) {
                throw bad("ROW_TOO_LARGE", Limit.ROW_BYTES.exceeded("The line", maxRowBytes), new byte[0]);
            }
        }

        private void cutLine() {
            int end = at;
            while (text.byteAt(end) != '\n') {
                end++;
            }
            boolean carriageReturn = end > at && text.byteAt(end - 1) == '\r';
            line.wrap(text, at, end - at - (carriageReturn ? 1 : 0));
            at = end + 1;
        }

        private BadRecordException bad(String condition, String reason, byte[] record) {
            String position = address + " line " + lines;
            return new BadRecordException(condition, position + ": " + reason, position, record);
        }

        @Override
        public void close() {}
    }
}
