package dev.gyre.monitor;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.JsonNode;

/** Headless Chromium, through the W3C WebDriver protocol of the {@code chromedriver} on the path. */
final class Browser implements AutoCloseable {
    private static final Pattern STARTED = Pattern.compile("started successfully on port (\\d+)");

    private final Process driver;
    private String base;

    Browser(Path folder) throws IOException, InterruptedException {
        Path log = folder.resolve("chromedriver.log");
        driver = new ProcessBuilder("chromedriver", "--port=0")
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            base = "http://127.0.0.1:" + awaitPort(log) + "/session";
            Map<String, ?> wanted = Map.of("goog:chromeOptions", Map.of("args", flags()));
            base += "/"
                    + post("", Map.of("capabilities", Map.of("alwaysMatch", wanted)))
                            .get("sessionId")
                            .asString();
        } catch (Throwable e) {
            kill();
            throw e;
        }
    }

    private String awaitPort(Path log) throws IOException, InterruptedException {
        while (driver.isAlive()) {
            Matcher started = STARTED.matcher(Files.readString(log));
            if (started.find()) {
                return started.group(1);
            }
            Thread.sleep(50);
        }
        throw new IOException(Files.readString(log));
    }

    private static List<String> flags() {
        List<String> flags = new ArrayList<>(List.of(
                "--headless",
                "--window-size=1360,1250",
                "--disable-gpu",
                "--disable-quic",
                "--disable-dev-shm-usage",
                "--no-first-run",
                "--disable-background-networking",
                "--disable-component-update",
                "--disable-sync",
                "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"));
        if (System.getProperty("user.name").equals("root")) {
            flags.add("--no-sandbox");
        }
        return flags;
    }

    void open(URI page) {
        post("/url", Map.of("url", page.toString()));
    }

    String evaluate(String expression) {
        return post("/execute/sync", Map.of("script", "return String(" + expression + ")", "args", List.of()))
                .asString();
    }

    byte[] screenshot() {
        return Base64.getDecoder().decode(call(request("/screenshot")).asString());
    }

    private JsonNode post(String path, Map<String, ?> body) {
        return call(request(path).POST(HttpRequest.BodyPublishers.ofString(Fixture.JSON.writeValueAsString(body))));
    }

    private HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(URI.create(base + path));
    }

    private static JsonNode call(HttpRequest.Builder request) {
        HttpResponse<String> response = Fixture.send(request);
        assertThat(response.statusCode()).as(response.body()).isEqualTo(200);
        return Fixture.JSON.readTree(response.body()).get("value");
    }

    private void kill() {
        driver.descendants().forEach(ProcessHandle::destroyForcibly);
        driver.destroyForcibly();
    }

    @Override
    public void close() {
        try {
            call(request("").DELETE());
        } finally {
            kill();
        }
    }
}
