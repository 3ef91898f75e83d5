package dev.gyre.query.connector;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gyre.DataFrame;
import dev.gyre.Gyre;
import dev.gyre.StreamingQuery;
import dev.gyre.Trigger;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class EndlessSourcesTest {
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

    private final BlockingQueue<Object> values = new LinkedBlockingQueue<>();

    private Object next() throws InterruptedException {
        return values.poll(60, TimeUnit.SECONDS);
    }

    private static DataFrame lines(Gyre gyre, int port) {
        return gyre.readStream()
                .format("socket")
                .option("host", LOOPBACK.getHostAddress())
                .option("port", port)
                .option("includeTimestamp", true)
                .load();
    }

    @Test
    void linesArriveWholeAndBadOnesFollowOnError(@TempDir Path checkpoint) throws Exception {
        try (ServerSocket server = new ServerSocket(0, 1, LOOPBACK);
                Gyre gyre = Gyre.builder().config("gyre.maxRowBytes", "2000").create()) {
            for (Trigger trigger : List.of(Trigger.continuous("1 second"), Trigger.processingTime("0 seconds"))) {
                StreamingQuery query = lines(gyre, server.getLocalPort())
                        .where("timestamp > TIMESTAMP '2020-01-01'")
                        .writeStream()
                        .trigger(trigger)
                        .option("onError", "drop")
                        .option("checkpointLocation", checkpoint.toString())
                        .foreach(row -> values.add(row.getString(0)))
                        .start();
                try (Socket client = server.accept()) {
                    client.getOutputStream().write("één\r\n\ntw".getBytes(StandardCharsets.UTF_8));
                    assertThat(List.of(next(), next())).containsExactly("één", "");
                    client.getOutputStream()
                            .write(("o\n" + "x".repeat(200_000) + "\n\u00ff\nlast")
                                    .getBytes(StandardCharsets.ISO_8859_1));
                }
                assertThat(List.of(next(), next())).containsExactly("two", "last");
                query.stop();
                assertThat(values).isEmpty();
            }
        }
    }

    @Test
    void aServerThatIsNotThereIsNamed() throws IOException {
        try (Socket bound = new Socket();
                Gyre gyre = Gyre.create()) {
            bound.bind(new InetSocketAddress(LOOPBACK, 0));
            int port = bound.getLocalPort();
            assertThatThrownBy(() ->
                            lines(gyre, port).writeStream().foreach(row -> {}).start())
                    .hasMessageContaining("Cannot connect to " + LOOPBACK.getHostAddress() + ":" + port);
        }
    }

    @Test
    void rateCountsOnAcrossARestart(@TempDir Path checkpoint) throws Exception {
        try (Gyre gyre = Gyre.create()) {
            gyre.sql("CREATE TABLE ticks USING rate OPTIONS (rowsPerSecond '200')");
            long expected = 0;
            for (int run = 0; run < 2; run++) {
                StreamingQuery query = gyre.sql("SELECT value FROM STREAM ticks")
                        .writeStream()
                        .trigger(Trigger.continuous("1 second"))
                        .option("checkpointLocation", checkpoint.toString())
                        .foreach(row -> values.add(row.getLong(0)))
                        .start();
                for (int i = 0; i < 10; i++) {
                    assertThat(next()).isEqualTo(expected++);
                }
                query.stop();
                while (!values.isEmpty()) {
                    assertThat(next()).isEqualTo(expected++);
                }
            }
        }
    }
}
