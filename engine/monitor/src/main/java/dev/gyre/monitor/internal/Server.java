package dev.gyre.monitor.internal;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.gyre.api.GyreException;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The JDK's HTTP server, held to reading. */
public final class Server implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Server.class);
    private static final int THREADS = 16;
    private static final int IDLE_SECONDS = 10;
    private static final String POLICY =
            "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:;"
                    + " base-uri 'none'; require-trusted-types-for 'script'";
    private static final Pattern LOCAL_HOST =
            Pattern.compile("(?i)(localhost|\\d{1,3}(\\.\\d{1,3}){3}|\\[[0-9a-f:.]+])(:\\d+)?");

    private final HttpServer http;
    private final InetSocketAddress asked;
    private final Routes routes;
    private final ExecutorService threads = newThreads();

    private Server(HttpServer http, InetSocketAddress asked, Routes routes) {
        this.http = http;
        this.asked = asked;
        this.routes = routes;
    }

    public static Server start(InetSocketAddress address, Routes routes) {
        Server server = new Server(bind(address), address, routes);
        server.http.createContext("/", server::handle);
        server.http.setExecutor(server.threads);
        // The server's own thread is a daemon only if the thread that starts it is one.
        CompletableFuture.runAsync(server.http::start, server.threads).join();
        return server;
    }

    private static HttpServer bind(InetSocketAddress address) {
        try {
            return HttpServer.create(address, 0);
        } catch (IOException e) {
            throw new GyreException(
                    "CANNOT_LISTEN",
                    "The monitor cannot listen on port %d of %s: %s. Choose another port, or 0 for any free one, on an address of this machine."
                            .formatted(address.getPort(), address.getHostString(), e.getMessage()),
                    e);
        }
    }

    private static ExecutorService newThreads() {
        ThreadPoolExecutor pool = new ThreadPoolExecutor(
                THREADS, THREADS, IDLE_SECONDS, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), task -> {
                    Thread thread = new Thread(task, "gyre-monitor");
                    thread.setDaemon(true);
                    return thread;
                });
        pool.allowCoreThreadTimeOut(true);
        return pool;
    }

    public URI uri() {
        String host = asked.getHostString();
        return URI.create("http://%s:%d/"
                .formatted(
                        host.contains(":") ? "[" + host + "]" : host,
                        http.getAddress().getPort()));
    }

    private void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            Response response = answer(exchange);
            Headers headers = exchange.getResponseHeaders();
            headers.set("Content-Type", response.mediaType() + "; charset=utf-8");
            headers.set("Content-Security-Policy", POLICY);
            headers.set("X-Content-Type-Options", "nosniff");
            headers.set("Cache-Control", "no-store");
            headers.set("Allow", "GET, HEAD");
            if (exchange.getRequestMethod().equals("HEAD")) {
                exchange.sendResponseHeaders(response.status(), -1);
            } else {
                byte[] body = response.body().getBytes(StandardCharsets.UTF_8);
                exchange.sendResponseHeaders(response.status(), body.length);
                exchange.getResponseBody().write(body);
            }
        }
    }

    private Response answer(HttpExchange exchange) {
        if (!isForThisServer(exchange.getRequestHeaders().getFirst("Host"))) {
            return Response.text(
                    403, "This monitor listens on a loopback address. Reach it as localhost, or by that address.");
        }
        if (!List.of("GET", "HEAD").contains(exchange.getRequestMethod())) {
            return Response.text(405, "The monitor is read-only.");
        }
        try {
            return routes.get(exchange.getRequestURI().getPath());
        } catch (IOException | RuntimeException e) {
            LOG.warn("The monitor could not answer a request.", e);
            return Response.text(500, "The monitor could not answer. The log has the cause.");
        }
    }

    /** A web site can point its own name at 127.0.0.1, and a browser would then let it read the answers. */
    private boolean isForThisServer(@Nullable String host) {
        return host == null
                || !asked.getAddress().isLoopbackAddress()
                || LOCAL_HOST.matcher(host).matches()
                || host.equalsIgnoreCase(uri().getAuthority());
    }

    @Override
    public void close() {
        http.stop(0);
        threads.shutdown();
    }
}
