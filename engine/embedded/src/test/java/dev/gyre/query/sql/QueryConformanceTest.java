package dev.gyre.query.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gyre.DataFrame;
import dev.gyre.Gyre;
import dev.gyre.api.GyreException;
import dev.gyre.api.StructType;
import dev.gyre.engine.internal.sql.SqlText;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.DynamicContainer;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * Runs whole batch queries that were recorded from Spark over the views of {@code tables.sql}. Each line of a file has
 * the {@code sql}, and either its {@code schema} and {@code rows} or the condition of its {@code error}.
 */
class QueryConformanceTest {
    private static final JsonMapper JSON = new JsonMapper();

    @AutoClose
    private final Gyre gyre = Gyre.create();

    @TestFactory
    List<DynamicNode> givesWhatSparkGives() throws Exception {
        Path folder = Path.of(getClass().getResource("/conformance/queries").toURI());
        SqlText.split(Files.readString(folder.resolve("tables.sql"))).forEach(gyre::sql);
        List<DynamicNode> topics = new ArrayList<>();
        try (Stream<Path> files = Files.list(folder)) {
            for (Path file : files.filter(each -> each.toString().endsWith(".jsonl"))
                    .sorted()
                    .toList()) {
                Stream<DynamicTest> cases = Files.readAllLines(file).stream()
                        .map(JSON::readTree)
                        .map(recorded ->
                                DynamicTest.dynamicTest(recorded.get("sql").asString(), () -> check(recorded)));
                topics.add(DynamicContainer.dynamicContainer(file.getFileName().toString(), cases));
            }
        }
        return topics;
    }

    private void check(JsonNode recorded) {
        String sql = recorded.get("sql").asString();
        if (recorded.has("error")) {
            String condition = recorded.get("error").asString();
            assertThatThrownBy(() -> gyre.sql(sql).collectAsList(), "Spark fails with %s", condition)
                    .isInstanceOfSatisfying(
                            GyreException.class,
                            failure -> assertThat(failure.condition())
                                    .isNotEqualTo("INTERNAL_ERROR")
                                    .isEqualTo(
                                            condition.startsWith("_LEGACY_ERROR") ? failure.condition() : condition));
            return;
        }
        DataFrame result = gyre.sql(sql);
        List<JsonNode> rows = result.toJSON().collectAsList().stream()
                .map(row -> JSON.readTree(row.getString(0)))
                .toList();

        assertThat(result.schema().asNullable().toDDL())
                .isEqualTo(StructType.fromDDL(recorded.get("schema").asString())
                        .asNullable()
                        .toDDL());
        if (recorded.has("ordered")) {
            assertThat(rows).containsExactlyElementsOf(recorded.get("rows"));
        } else {
            assertThat(rows).containsExactlyInAnyOrderElementsOf(recorded.get("rows"));
        }
    }
}
