package dev.gyre.query.sql;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.gyre.DataFrame;
import dev.gyre.api.GyreException;
import dev.gyre.api.Row;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.util.List;
import java.util.stream.Collectors;

/** Shows what a query gives in a form that is short to compare. */
final class Results {
    private Results() {}

    /** Each row as its values, separated by spaces. */
    static List<String> rows(DataFrame query) {
        return rows(query.collectAsList());
    }

    static List<String> rows(List<Row> rows) {
        return rows.stream()
                .map(row -> row.toList().stream().map(String::valueOf).collect(Collectors.joining(" ")))
                .toList();
    }

    static GyreException failure(Runnable action) {
        Throwable thrown = catchThrowable(action::run);
        assertThat(thrown).isInstanceOf(GyreException.class);
        return (GyreException) thrown;
    }

    static String printed(Runnable action) {
        PrintStream before = System.out;
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        System.setOut(new PrintStream(bytes, true, UTF_8));
        try {
            action.run();
        } finally {
            System.setOut(before);
        }
        return bytes.toString(UTF_8).replace(System.lineSeparator(), "\n");
    }
}
