package dev.gyre.io.internal.json;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gyre.api.StructType;
import dev.gyre.connector.Source;
import dev.gyre.io.internal.Fixtures;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class JsonConnectorTest {
    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'a':1}\n{'a':2}\n",
                "\uFEFF\r\n{'a':1}\r\n  \r\n{'a':2}",
                "{'a':1}{'a':2}",
                "{'a':1},\n{'a':2},\n",
                "[{'a':1},{'a':2}]",
                "{'a':1}\n[{'a':2}]\n[]",
                "[\n  {\n    'a': 1\n  },\n  {\n    'a': 2\n  },\n]\n",
                "{\n  'a': 1\n}\n{\n  'a': 2\n}\n",
                "{'a':\n 1}\n{'b':[{}],\n 'a':2}"
            })
    void recordsAreFoundHoweverTheyAreLaidOut(String content) throws IOException {
        assertThat(read(content, "a INT", "mode", "FAILFAST")).containsExactly("{'a':1}", "{'a':2}");
    }

    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r\n", ",", ",\n"})
    void recordsThatStraddleTheBufferAreWhole(String between) throws IOException {
        List<String> records = IntStream.range(0, 6000)
                .mapToObj(i -> "{'a':" + i + ",'s':'" + "é".repeat(i % 50) + "','t':true}")
                .toList();
        String content = String.join(between, records);

        assertThat(read(
                        between.startsWith(",") ? "[" + content + "]" : content,
                        "a INT, s STRING, t BOOLEAN",
                        "mode",
                        "FAILFAST"))
                .isEqualTo(records);
    }

    @Test
    void eachModeTreatsBadRecordsInItsWay() throws IOException {
        String file = "{'a':'x','b':1}\n{'a':\n[INFO] text\n{'a':4} text\n";

        assertThat(read(file, "a INT, b INT, _corrupt_record STRING"))
                .containsExactly(
                        "{'b':1,'_corrupt_record':'{\\'a\\':\\'x\\',\\'b\\':1}'}",
                        "{'_corrupt_record':'{\\'a\\':'}",
                        "{'_corrupt_record':'[INFO] text'}",
                        "{'a':4}");
        assertThat(read(file, "a INT", "mode", "DROPMALFORMED")).containsExactly("{'a':4}");
        assertThat(read(file, "a INT", "mode", "FAILFAST"))
                .map(seen -> seen.replace("MALFORMED_RECORD_IN_PARSING ", ""))
                .containsExactly("at 1", "at 2", "at 3", "{'a':4}", "at 4");
    }

    @Test
    void damageInsideADocumentIsAnErrorBecauseItCostsTheRest() throws IOException {
        assertThat(read("[\n{'a':1},\n{'a' 2},\n{'a':3}\n]", "a INT"))
                .containsExactly("{'a':1}", "MALFORMED_RECORD_IN_PARSING at 3");
        assertThat(read("[\n{'a':1},\n", "a INT")).containsExactly("{'a':1}", "MALFORMED_RECORD_IN_PARSING at 3");
        assertThat(read("[{'a':1},{'a' 2}]", "a INT", "mode", "PERMISSIVE")).containsExactly("{'a':1}", "{}");
    }

    @Test
    void aRecordBeyondALimitIsRefusedInEveryModeAndTheNextIsRead() throws IOException {
        String file = "{'a':1}\n{'b':" + "[".repeat(5000) + "\n{'b':'" + "x".repeat(17 << 20) + "'}\n{'a':4}\n";

        assertThat(read(file, "a INT"))
                .containsExactly("{'a':1}", "NESTING_TOO_DEEP at 2", "ROW_TOO_LARGE at 3", "{'a':4}");
    }

    @Test
    void aValueInAStringColumnKeepsItsSpelling() throws IOException {
        assertThat(read("{'a': [1.50, 2]}", "a STRING")).containsExactly("{'a':'[1.50, 2]'}");
    }

    @Test
    void theSchemaIsInferredFromAllFiles() throws IOException {
        Files.writeString(folder.resolve("a.json"), "{\"n\":1,\"tags\":[],\"user\":{\"id\":1}}\noops\n");
        Files.writeString(folder.resolve("b.json"), "[{\"n\":2.5,\"tags\":[true],\"user\":{\"name\":null}}]");

        assertThat(Fixtures.read(new JsonConnector(), folder, null)
                        .get(0)
                        .schema()
                        .toDDL())
                .isEqualTo("_corrupt_record STRING,n DOUBLE,tags ARRAY<BOOLEAN>,user STRUCT<id: BIGINT, name: STRING>");
        assertThatThrownBy(() -> new JsonConnector().schema(null, Fixtures.context(folder, true)))
                .hasMessageContaining("needs a schema");
    }

    private List<String> read(String content, String schema, String... options) throws IOException {
        Files.writeString(folder.resolve("a.json"), content.replace('\'', '"'));
        try (Source source =
                new JsonConnector().source(StructType.fromDDL(schema), Fixtures.context(folder, false, options))) {
            return Fixtures.drain(source);
        }
    }
}
