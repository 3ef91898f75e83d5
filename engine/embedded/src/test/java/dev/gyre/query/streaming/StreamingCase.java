package dev.gyre.query.streaming;

import dev.gyre.DataFrame;
import dev.gyre.Gyre;
import dev.gyre.api.GyreException;
import dev.gyre.api.StructType;
import java.io.IOException;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** A streaming query with its input, and the answers that were recorded from Spark. */
record StreamingCase(String name, JsonNode json) {
    static final JsonMapper JSON = JsonMapper.builder()
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .build();

    /** Every case, or those whose "topic/name" holds a match of the system property {@code cases}. */
    static List<StreamingCase> all() throws IOException, URISyntaxException {
        Path root = Path.of(
                StreamingCase.class.getResource("/conformance/streaming").toURI());
        Pattern wanted = Pattern.compile(System.getProperty("cases", ""));
        List<StreamingCase> cases = new ArrayList<>();
        try (Stream<Path> files = Files.walk(root)) {
            for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
                String name = file.getParent().getFileName() + "/"
                        + file.getFileName().toString().replace(".json", "");
                if (wanted.matcher(name).find()) {
                    cases.add(new StreamingCase(name, JSON.readTree(file.toFile())));
                }
            }
        }
        return cases;
    }

    /** Declares the streams as inputs, then the tables and views, and gives the query. */
    DataFrame declare(Gyre gyre, Path folder) throws IOException {
        for (Map.Entry<String, JsonNode> stream : json.get("streams").properties()) {
            gyre.input(stream.getKey(), stream.getValue().get("schema").asString());
            derive(gyre.table(stream.getKey()), stream.getValue()).createOrReplaceTempView(stream.getKey());
        }
        for (Map.Entry<String, JsonNode> table : json.path("tables").properties()) {
            read(gyre, table.getValue(), table.getValue().get("rows"), folder).createOrReplaceTempView(table.getKey());
        }
        for (JsonNode view : json.path("views")) {
            DataFrame rows = view.has("sql")
                    ? gyre.sql(view.get("sql").asString())
                    : derive(gyre.table(view.get("from").asString()), view);
            rows.createOrReplaceTempView(view.get("name").asString());
        }
        return gyre.sql(json.get("sql").asString());
    }

    /** Rows of a stream or table, read from a file as Spark read them. */
    static DataFrame read(Gyre gyre, JsonNode relation, JsonNode rows, Path folder) throws IOException {
        Path file = Files.createTempFile(folder, "rows", ".json");
        Files.write(file, rows.valueStream().map(JsonNode::toString).toList());
        return gyre.read().schema(relation.get("schema").asString()).json(file.toString());
    }

    private static DataFrame derive(DataFrame from, JsonNode how) {
        if (how.has("watermark")) {
            return from.withWatermark(
                    how.at("/watermark/column").asString(),
                    how.at("/watermark/delay").asString());
        }
        if (how.has("dropDuplicates")) {
            return from.dropDuplicates(names(how.get("dropDuplicates")));
        }
        return how.has("dropDuplicatesWithinWatermark")
                ? from.dropDuplicatesWithinWatermark(names(how.get("dropDuplicatesWithinWatermark")))
                : from;
    }

    private static String[] names(JsonNode array) {
        return array.valueStream().map(JsonNode::asString).toArray(String[]::new);
    }

    String outputMode() {
        return json.get("outputMode").asString();
    }

    /** What Spark did. */
    Transcript recorded() {
        JsonNode error = json.path("error");
        List<List<JsonNode>> steps = json.get("steps")
                .valueStream()
                .limit(
                        error.isMissingNode()
                                ? Long.MAX_VALUE
                                : Math.max(0, error.path("step").asInt(0) - 1))
                .map(step -> step.path("expect").valueStream().toList())
                .toList();
        StructType schema = json.has("schema")
                ? StructType.fromDDL(json.get("schema").asString()).asNullable()
                : null;
        return new Transcript(
                schema,
                steps,
                error.isMissingNode()
                        ? null
                        : new GyreException(error.get("condition").asString(), "recorded"));
    }

    @Override
    public String toString() {
        return name;
    }
}
