package dev.gyre.samples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gyre.DataFrame;
import dev.gyre.Gyre;
import dev.gyre.Input;
import dev.gyre.StreamingQuery;
import dev.gyre.api.Row;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class AuthorizationServiceTest {
    private final Gyre gyre = Gyre.create();
    private final Input payments = gyre.input("payments", FraudModel.PAYMENT);

    @TempDir
    Path folder;

    @AfterEach
    void close() {
        gyre.close();
    }

    @Test
    void theModelDecidesAndBadRequestsAreRefused() throws Exception {
        FraudModel.profiles(gyre, 1000, 1).createOrReplaceTempView("profiles");
        DataFrame scores = FraudModel.scores(gyre, FraudModel.unpack(folder));
        try (var service = new AuthorizationService(gyre, payments, scores, folder, 0, Duration.ofMinutes(1))) {
            assertThat(service.post(request(1, 25, "grocery", "US")).body())
                    .contains("\"approve\"", "\"fallback\":false");
            for (int id = 2; id < 7; id++) {
                service.post(request(id, 480, "jewellery", "BR"));
            }
            assertThat(service.post(request(7, 480, "jewellery", "BR")).body())
                    .contains("\"decline\"", "\"fallback\":false");
            for (String bad : List.of("", "null", "{\"id\": 1}", request(8, -5, "fuel", "US"))) {
                assertThat(service.post(bad).statusCode()).as(bad).isEqualTo(400);
            }
        }
    }

    @Test
    void aTimeoutFallsBackOnTheAmountAndIsRecorded() throws Exception {
        CompletableFuture<Double> score = new CompletableFuture<>();
        gyre.udf().nondeterministic().register("stalled", (double amount) -> (double) score.join());
        DataFrame scores = gyre.sql("SELECT id, stalled(amount) AS score FROM payments");
        try (var service = new AuthorizationService(gyre, payments, scores, folder, 0, Duration.ofMillis(20))) {
            assertThat(service.post(request(1, 25, "fuel", "US")).body()).contains("\"approve\"", "\"fallback\":true");
            assertThat(service.post(request(2, 480, "fuel", "US")).body()).contains("\"decline\"", "\"fallback\":true");
        } finally {
            score.complete(0.0);
        }
        gyre.streams().active().forEach(StreamingQuery::stop);

        assertThat(gyre.read()
                        .json(folder.resolve("fallbacks").toString())
                        .select("id", "decision", "reason")
                        .collectAsList())
                .extracting(Row::toList)
                .containsExactly(List.of(1L, "approve", "TIMED_OUT"), List.of(2L, "decline", "TIMED_OUT"));
        assertThat(gyre.read().json(folder.resolve("scores").toString()).count())
                .as("they still count")
                .isEqualTo(2);
    }

    private static String request(int id, int amount, String category, String country) {
        return "{\"id\": %d, \"card\": 500, \"amount\": %d, \"category\": \"%s\", \"country\": \"%s\"}"
                .formatted(id, amount, category, country);
    }
}
