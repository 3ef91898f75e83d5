package dev.gyre.io.kafka.internal;

import java.io.DataInputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.ByteBuffer;
import java.util.Random;
import java.util.concurrent.atomic.AtomicInteger;

/** Passes Kafka's requests from one loopback port to another. When told to, it delays them, and loses them or their answers. */
final class FaultyProxy implements AutoCloseable {
    private static final InetAddress LOOPBACK = InetAddress.getLoopbackAddress();

    private final ServerSocket server = new ServerSocket(0, 50, LOOPBACK);
    private final int targetPort;
    private final Random random = new Random(1);
    private final AtomicInteger faults = new AtomicInteger();
    private volatile double faultRate;

    private interface Duty {
        void run() throws IOException, InterruptedException;
    }

    FaultyProxy(int targetPort) throws IOException {
        this.targetPort = targetPort;
        start(server, () -> {
            while (true) {
                Socket client = server.accept();
                start(client, () -> serve(client));
            }
        });
    }

    static int freePort() throws IOException {
        try (ServerSocket socket = new ServerSocket(0, 1, LOOPBACK)) {
            return socket.getLocalPort();
        }
    }

    String address() {
        return LOOPBACK.getHostAddress() + ":" + server.getLocalPort();
    }

    void faultRate(double rate) {
        faultRate = rate;
    }

    int faults() {
        return faults.get();
    }

    private void serve(Socket client) throws IOException, InterruptedException {
        try (Socket broker = new Socket(LOOPBACK, targetPort)) {
            client.setTcpNoDelay(true);
            broker.setTcpNoDelay(true);
            start(client, () -> broker.getInputStream().transferTo(client.getOutputStream()));
            DataInputStream requests = new DataInputStream(client.getInputStream());
            while (true) {
                int length = requests.readInt();
                byte[] request = ByteBuffer.allocate(Integer.BYTES + length)
                        .putInt(length)
                        .array();
                requests.readFully(request, Integer.BYTES, length);
                if (random.nextDouble() < faultRate) {
                    faults.incrementAndGet();
                    int fault = random.nextInt(3);
                    if (fault == 0) {
                        return;
                    }
                    if (fault == 1) {
                        // The client gives the request up, and the broker gets it later all the same.
                        client.close();
                    }
                    Thread.sleep(random.nextInt(300));
                }
                broker.getOutputStream().write(request);
            }
        }
    }

    private static void start(AutoCloseable socket, Duty duty) {
        Thread thread = new Thread(
                () -> {
                    try (socket) {
                        duty.run();
                    } catch (Exception closed) {
                        // One side has hung up.
                    }
                },
                "faulty-proxy");
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    public void close() throws IOException {
        server.close();
    }
}
