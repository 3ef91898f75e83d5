package dev.gyre.models.internal;

import static dev.gyre.models.internal.Fixtures.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import dev.gyre.Gyre;
import dev.gyre.Input;
import dev.gyre.TestDriver;
import dev.gyre.Trigger;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The registry is a local fake that answers from a map. {@link MlflowTest} has a real one. */
class RegistryTest {
    private static final String API = "/api/2.0/mlflow/";
    private static final String CHAMPION = "models:/fraud@champion";
    private static final List<String> VARIABLES = List.of(
            "MLFLOW_TRACKING_URI",
            "MLFLOW_REGISTRY_URI",
            "MLFLOW_TRACKING_TOKEN",
            "MLFLOW_TRACKING_USERNAME",
            "MLFLOW_TRACKING_PASSWORD",
            "DATABRICKS_HOST",
            "DATABRICKS_TOKEN");

    private final Map<String, String> answers = new ConcurrentHashMap<>();
    private final Gyre gyre = Gyre.create();
    private volatile String authorization;
    private HttpServer server;
    private String address;

    @BeforeEach
    void start() throws IOException {
        server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", this::answer);
        server.start();
        address = "http://127.0.0.1:" + server.getAddress().getPort();
        VARIABLES.forEach(name -> System.setProperty(name, ""));
        System.setProperty("MLFLOW_TRACKING_URI", address + "/");
    }

    @AfterEach
    void stop() {
        gyre.close();
        server.stop(0);
        VARIABLES.forEach(System::clearProperty);
    }

    @Test
    void aMovedAliasIsSwappedIn() {
        promote(1);
        gyre.udf().registerModel("f", CHAMPION);
        gyre.input("events", "x DOUBLE");
        try (TestDriver driver = TestDriver.of(gyre.sql("SELECT f(x), model_version('f') FROM events"))) {
            assertThat(driver.call("events", 5.0).row().toList()).containsExactly(1.0, "1");
            promote(2);
            assertThat(driver.advanceClock(Duration.ofSeconds(11))
                            .call("events", 5.0)
                            .row()
                            .toList())
                    .containsExactly(2.0, "2");
        }
    }

    @Test
    void aQueryRestartsFromItsCheckpointWhileTheRegistryIsDown(@TempDir Path folder) {
        promote(3);
        assertThat(runOnce(folder.resolve("first"))).containsExactly(3.0, "3");
        server.stop(0);

        assertThat(runOnce(folder.resolve("first"))).containsExactly(3.0, "3");
        assertRefused(() -> runOnce(folder.resolve("new")), "MODEL_REGISTRY_UNAVAILABLE", address);
    }

    @Test
    void aTokenOrPasswordIsSentAndNeverShown() {
        promote(1);
        authorization = "Bearer right";
        System.setProperty("MLFLOW_TRACKING_TOKEN", "mistaken");
        assertThatThrownBy(() -> gyre.udf().registerModel("f", CHAMPION))
                .hasMessageContaining("MODEL_REGISTRY_DENIED")
                .hasMessageNotContaining("mistaken");
        System.setProperty("MLFLOW_TRACKING_TOKEN", "right");
        assertScores(CHAMPION, 1);

        authorization = "Basic YW5uOnNlY3JldA==";
        System.setProperty("MLFLOW_TRACKING_USERNAME", "ann");
        System.setProperty("MLFLOW_TRACKING_PASSWORD", "secret");
        assertScores(CHAMPION, 1);
    }

    @Test
    void unityCatalogServesItsFilesByName() {
        System.setProperty("MLFLOW_REGISTRY_URI", "databricks-uc");
        System.setProperty("DATABRICKS_HOST", address);
        System.setProperty("DATABRICKS_TOKEN", "workspace");
        authorization = "Bearer workspace";
        answers.put(
                API + "unity-catalog/registered-models/alias?name=prod.risk.fraud&alias=champion",
                "{\"model_version\": {\"version\": \"7\"}}");
        store("/api/2.0/fs/files/Models/prod/risk/fraud/7/", 7);

        assertScores("models:/prod.risk.fraud@champion", 7);
        assertRefused(() -> gyre.udf().registerModel("f", CHAMPION), "INVALID_MODEL_URI", "catalog.schema.name");
    }

    @Test
    void aRunsFilesAreFoundThroughTheRun() {
        promote(1);
        locate(1, "runs:/abc/model");
        answers.put(
                API + "runs/get?run_id=abc", "{\"run\": {\"info\": {\"artifact_uri\": \"mlflow-artifacts:/0/abc\"}}}");
        store("/api/2.0/mlflow-artifacts/artifacts/0/abc/model/", 9);

        gyre.udf().registerModel("f", CHAMPION);
        assertThat(Fixtures.values(gyre, "SELECT f(5)")).containsExactly(9.0);
    }

    @Test
    void theRegistryCannotLeadOutOfTheModelsFolderOrToALocalFile() {
        promote(1);
        answers.put(
                "/api/2.0/mlflow-artifacts/artifacts/1/MLmodel", Fixtures.description("xgboost", "../2/model.json"));
        assertRefused(() -> gyre.udf().registerModel("f", CHAMPION), "INVALID_MODEL.UNSAFE_PATH", "../2/model.json");
        locate(1, "mlflow-artifacts:/../other");
        assertRefused(() -> gyre.udf().registerModel("f", CHAMPION), "INVALID_MODEL.UNSAFE_PATH", "../other");
        locate(1, Fixtures.path("fraud/fraud_xgb_mlflow").toUri().toString());
        assertRefused(() -> gyre.udf().registerModel("f", CHAMPION), "MODEL_NOT_FOUND", "HTTP 404");
    }

    @Test
    void mistakesAreRefusedWhenTheFunctionIsCreated() {
        assertRefused(() -> gyre.udf().registerModel("f", CHAMPION), "MODEL_NOT_FOUND", CHAMPION);
        assertRefused(() -> gyre.udf().registerModel("f", "models:/fraud"), "INVALID_MODEL_URI", "models:/name@alias");
        System.setProperty("MLFLOW_TRACKING_URI", "sqlite:///mlflow.db");
        assertRefused(() -> gyre.udf().registerModel("f", CHAMPION), "MODEL_REGISTRY_NOT_SET", "MLFLOW_TRACKING_URI");
    }

    private static List<Object> runOnce(Path checkpoint) {
        try (Gyre process = Gyre.create()) {
            process.sql("CREATE FUNCTION f USING MODEL '%s'".formatted(CHAMPION));
            Input events = process.input("events", "x DOUBLE");
            process.sql("SELECT f(x), model_version('f') FROM events")
                    .writeStream()
                    .trigger(Trigger.continuous("1 hour"))
                    .option("checkpointLocation", checkpoint.toString())
                    .start();
            return events.sender()
                    .setDouble(0, 5)
                    .call(Duration.ofMinutes(1))
                    .row()
                    .toList();
        }
    }

    private void assertScores(String uri, int version) {
        gyre.udf().registerModel("f", uri);
        assertThat(Fixtures.values(gyre, "SELECT f(5), model_version('f')"))
                .containsExactly((double) version, "" + version);
    }

    /** Each version gives its own number as its score. */
    private void promote(int version) {
        store("/api/2.0/mlflow-artifacts/artifacts/" + version + "/", version);
        locate(version, "mlflow-artifacts:/" + version);
        answers.put(
                API + "registered-models/alias?name=fraud&alias=champion",
                "{\"model_version\": {\"version\": \"%d\"}}".formatted(version));
    }

    private void locate(int version, String uri) {
        answers.put(
                API + "model-versions/get-download-uri?name=fraud&version=" + version,
                "{\"artifact_uri\": \"%s\"}".formatted(uri));
    }

    private void store(String folder, double score) {
        answers.put(folder + "MLmodel", Fixtures.description("xgboost", "model.json"));
        answers.put(folder + "model.json", Fixtures.stump(score, "x"));
    }

    private void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            String answer = answers.get(exchange.getRequestURI().toString());
            if (!Objects.equals(authorization, exchange.getRequestHeaders().getFirst("Authorization"))) {
                exchange.sendResponseHeaders(401, -1);
            } else if (answer == null) {
                exchange.sendResponseHeaders(404, -1);
            } else {
                byte[] body = answer.getBytes(StandardCharsets.UTF_8);
                exchange.sendResponseHeaders(200, body.length);
                exchange.getResponseBody().write(body);
            }
        }
    }
}
