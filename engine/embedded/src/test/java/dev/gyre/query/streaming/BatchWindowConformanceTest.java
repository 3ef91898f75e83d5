package dev.gyre.query.streaming;

import dev.gyre.DataFrame;
import dev.gyre.Gyre;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the windows that only a batch can run to Spark's recorded answers. Each case has all its rows in one step. */
class BatchWindowConformanceTest {
    @TempDir
    static Path folder;

    static List<StreamingCase> cases() throws Exception {
        try (Stream<Path> files = Files.list(Path.of(
                StreamingCase.class.getResource("/conformance/batch-windows").toURI()))) {
            return files.sorted()
                    .map(file -> new StreamingCase(
                            file.getFileName().toString(), StreamingCase.JSON.readTree(file.toFile())))
                    .toList();
        }
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("cases")
    void givesSparksAnswer(StreamingCase subject) throws IOException {
        try (Gyre gyre = Gyre.create()) {
            StreamingCase.read(
                            gyre,
                            subject.json().at("/streams/payments"),
                            subject.json().at("/steps/0/add/payments"),
                            folder)
                    .createOrReplaceTempView("payments");
            DataFrame query = gyre.sql(subject.json().get("sql").asString());

            new Transcript(query.schema().asNullable(), List.of(CaseRunner.toJson(query.collectAsList())), null)
                    .assertSameAs(subject.recorded(), subject);
        }
    }
}
