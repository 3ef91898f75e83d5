package dev.gyre.io.delta.internal;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gyre.Gyre;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** What the tests of tables share: a session with a warehouse of its own. */
abstract class Tables {
    @TempDir
    Path folder;

    @AutoClose
    Gyre gyre;

    @BeforeEach
    void createSession() {
        gyre = Gyre.builder()
                .config("gyre.warehouse", folder.resolve("ware house%41").toString())
                .create();
    }

    Path table(String name) {
        return folder.resolve("ware house%41").resolve(name);
    }

    void append(String table, String query) {
        gyre.sql(query).write().mode("append").saveAsTable(table);
    }

    void overwrite(String table, String query) {
        gyre.sql(query).write().mode("overwrite").saveAsTable(table);
    }

    List<String> column(String query) {
        return EveryType.texts(gyre.sql(query));
    }

    Path commit(String table, long version) {
        return table(table).resolve("_delta_log/%020d.json".formatted(version));
    }

    String line(String table, long version, String kind) throws IOException {
        return Files.readAllLines(commit(table, version)).stream()
                .filter(line -> line.startsWith("{\"" + kind))
                .findFirst()
                .orElseThrow();
    }

    static void assertRefused(ThrowingCallable action, String... words) {
        assertThatThrownBy(action).hasMessageContainingAll(words);
    }
}
