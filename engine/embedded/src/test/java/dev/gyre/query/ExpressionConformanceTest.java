package dev.gyre.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gyre.DataFrame;
import dev.gyre.Gyre;
import dev.gyre.api.GyreException;
import dev.gyre.api.Row;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.DynamicContainer;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Selects each expression that was recorded from Spark over the row that Spark saw, and expects the same outcome. */
class ExpressionConformanceTest {
    private static final double RELATIVE_TOLERANCE = 1e-9;
    private static final JsonMapper JSON = JsonMapper.builder()
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .build();

    private static Path cases;
    private static Gyre gyre;

    @BeforeAll
    static void loadTheRow(@TempDir Path folder) throws Exception {
        cases = Path.of(ExpressionConformanceTest.class
                .getResource("/conformance/expressions")
                .toURI());
        JsonNode fixture = JSON.readTree(cases.resolve("row.json"));
        Path file =
                Files.writeString(folder.resolve("row.json"), fixture.get("row").toString());
        gyre = Gyre.create();
        gyre.read()
                .schema(fixture.get("schema").asString())
                .json(file.toString())
                .createOrReplaceTempView("fixture");
    }

    @AfterAll
    static void close() {
        gyre.close();
    }

    @TestFactory
    List<DynamicNode> givesWhatSparkGives() throws IOException {
        List<DynamicNode> families = new ArrayList<>();
        try (Stream<Path> files = Files.list(cases)) {
            for (Path file : files.filter(each -> each.toString().endsWith(".jsonl"))
                    .sorted()
                    .toList()) {
                families.add(DynamicContainer.dynamicContainer(
                        file.getFileName().toString(),
                        Files.readAllLines(file).stream()
                                .map(JSON::readTree)
                                .map(recorded -> DynamicTest.dynamicTest(
                                        recorded.get("expr").asString(), () -> check(recorded)))));
            }
        }
        return families;
    }

    private static void check(JsonNode recorded) {
        String sql = "SELECT " + recorded.get("expr").asString() + " AS result FROM fixture";
        if (recorded.has("error")) {
            String condition = recorded.get("error").asString();
            assertThatThrownBy(() -> gyre.sql(sql).collectAsList(), "%s must fail with %s", sql, condition)
                    .isInstanceOfSatisfying(
                            GyreException.class,
                            failure -> assertThat(failure.condition())
                                    .as(failure.getMessage())
                                    .isNotEqualTo("INTERNAL_ERROR")
                                    .isEqualTo(
                                            condition.startsWith("_LEGACY_ERROR") ? failure.condition() : condition));
            return;
        }
        DataFrame result = gyre.sql(sql);
        String type = result.schema().field(0).dataType().sql();
        assertThat(type).as(sql).isEqualTo(recorded.get("type").asString().replace(" NOT NULL", ""));

        List<Row> rows = result.toJSON().collectAsList();
        assertThat(rows).hasSize(1);
        JsonNode row = JSON.readTree(rows.get(0).getString(0));
        JsonNode actual = row.has("result") ? row.get("result") : JSON.nullNode();
        boolean approximate = type.contains("DOUBLE") || type.contains("FLOAT");
        assertThat(actual.equals((left, right) -> same(left, right, approximate) ? 0 : 1, recorded.get("value")))
                .withFailMessage("%s gave %s, and Spark gives %s", sql, actual, recorded.get("value"))
                .isTrue();
    }

    private static boolean same(JsonNode left, JsonNode right, boolean approximate) {
        if (!left.isNumber() || !right.isNumber()) {
            return left.equals(right);
        }
        BigDecimal allowed =
                right.decimalValue().abs().multiply(BigDecimal.valueOf(approximate ? RELATIVE_TOLERANCE : 0));
        return left.decimalValue().subtract(right.decimalValue()).abs().compareTo(allowed) <= 0;
    }
}
