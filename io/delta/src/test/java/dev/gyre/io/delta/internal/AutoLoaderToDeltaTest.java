package dev.gyre.io.delta.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gyre.Gyre;
import dev.gyre.StreamingQuery;
import java.nio.file.Path;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AutoLoaderToDeltaTest {
    @TempDir
    Path folder;

    private StreamingQuery start(Gyre gyre, String format) {
        return gyre.readStream()
                .format("cloudFiles")
                .option("cloudFiles.format", format)
                .option("cloudFiles.schemaLocation", folder + "/schema")
                .load(folder + "/in")
                .writeStream()
                .format("delta")
                .option("mergeSchema", true)
                .option("checkpointLocation", folder + "/checkpoint")
                .start(folder + "/table");
    }

    @ParameterizedTest
    @ValueSource(strings = {"json", "parquet"})
    void aNewColumnReachesTheTableWithNoRestartByHand(String format) {
        try (Gyre gyre = Gyre.create()) {
            gyre.sql("SELECT 'a' AS id").write().format(format).mode("append").save(folder + "/in");
            StreamingQuery query = start(gyre, format);
            query.processAllAvailable();
            gyre.sql("SELECT 'b' AS id, 'red' AS colour")
                    .write()
                    .format(format)
                    .mode("append")
                    .save(folder + "/in");
            query.processAllAvailable();
            gyre.sql("SELECT 'c' AS id, 5 AS colour")
                    .write()
                    .format(format)
                    .mode("append")
                    .save(folder + "/in");
            query.processAllAvailable();
            assertThat(query.isActive()).isTrue();
            assertThat(gyre
                            .read()
                            .format("delta")
                            .load(folder + "/table")
                            .orderBy("id")
                            .selectExpr("concat_ws(' ', id, colour, get_json_object(_rescued_data, '$.colour'))")
                            .collectAsList()
                            .stream()
                            .map(row -> row.getString(0)))
                    .containsExactly("a", "b red", "c 5");
        }
    }
}
