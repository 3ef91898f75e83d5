package dev.gyre.cli.internal;

import dev.gyre.DataFrame;
import dev.gyre.DataStreamWriter;
import dev.gyre.Gyre;
import dev.gyre.api.GyreException;
import dev.gyre.api.StructField;
import dev.gyre.api.StructType;
import dev.gyre.connector.Options;
import dev.gyre.connector.OutputMode;
import dev.gyre.engine.internal.session.Warehouse;
import dev.gyre.engine.internal.sql.SqlText;
import dev.gyre.engine.internal.sql.Statement;
import dev.gyre.operators.internal.Settings;
import java.io.IOException;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A file of SQL, once its tables, views and settings have been declared. */
final class Job {
    private static final Logger LOG = LoggerFactory.getLogger(Job.class);
    private static final String OUTPUT_MODE = "outputMode";

    private final Gyre gyre;
    private final JobOptions given;
    private final List<Statement.CreateStreamingTable> tables = new ArrayList<>();
    private final List<DataFrame> queries = new ArrayList<>();

    Job(Gyre gyre, JobOptions given) {
        this.gyre = gyre;
        this.given = given;
        for (String text : SqlText.split(read(given.file))) {
            Statement statement = Refusal.unlessSound(() -> SqlText.statement(text, Settings.DEFAULT));
            if (statement instanceof Statement.CreateStreamingTable table) {
                tables.add(table);
            } else {
                DataFrame result = Refusal.unlessSound(() -> gyre.sql(text));
                if (statement instanceof Statement.Select) {
                    queries.add(result);
                }
            }
        }
    }

    private static String read(Path file) {
        try {
            return withoutByteOrderMark(Files.readString(file));
        } catch (NoSuchFileException e) {
            throw Refusal.ofUsage(file + " does not exist. Check the path.");
        } catch (CharacterCodingException e) {
            throw Refusal.ofUsage(file + " is not UTF-8. Save it in that encoding.");
        } catch (IOException e) {
            throw Refusal.ofUsage("Cannot read %s: %s".formatted(file, e.getMessage()));
        }
    }

    static String withoutByteOrderMark(String text) {
        return text.startsWith("\uFEFF") ? text.substring(1) : text;
    }

    /** The queries that no table takes. Only {@code explain} has a use for them. */
    List<DataFrame> bareQueries() {
        return tables.isEmpty() ? queries : List.of();
    }

    /** The writer of the job's streaming table, checked as far as it can be without starting. */
    DataStreamWriter writer(Map<String, String> runOptions) {
        try {
            DataStreamWriter writer = writer(theTable(), runOptions);
            writer.explain();
            return writer;
        } catch (GyreException e) {
            boolean ofCommandLine = e.condition().contains("OPTION")
                    && given.options.keySet().stream()
                            .anyMatch(key -> e.reason()
                                    .toLowerCase(Locale.ROOT)
                                    .contains("option " + key.toLowerCase(Locale.ROOT)));
            throw ofCommandLine ? Refusal.ofUsage(String.valueOf(e.getMessage())) : Refusal.ofQuery(e);
        }
    }

    private Statement.CreateStreamingTable theTable() {
        if (tables.size() != 1 || !queries.isEmpty()) {
            throw new GyreException(
                    "INVALID_JOB",
                    ("A job has one CREATE STREAMING TABLE and no bare query, but %s has %d and %d. Give each table a job of its own,"
                                    + " and run a query with gyre sql.")
                            .formatted(given.file, tables.size(), queries.size()));
        }
        return tables.get(0);
    }

    private DataStreamWriter writer(Statement.CreateStreamingTable table, Map<String, String> runOptions) {
        Statement.Layout layout = table.layout();
        String name = String.join(".", table.name().parts());
        DataFrame rows = gyre.sql(table.queryText());
        if (!rows.isStreaming()) {
            throw new GyreException(
                    "WRITE_STREAM_NOT_ALLOWED",
                    "The query of the streaming table %s reads no stream. Write FROM STREAM before its table."
                            .formatted(name));
        }
        rows = layout.schema() == null ? rows : withColumns(rows, layout.schema());
        for (Statement.Expectation expectation : table.expectations()) {
            rows = expecting(rows, expectation);
        }
        Options options = layout.options();
        for (Map<String, String> more : List.of(given.options, runOptions)) {
            for (Map.Entry<String, String> option : more.entrySet()) {
                options = options.with(option.getKey(), option.getValue());
            }
        }
        String format = Objects.requireNonNullElse(layout.format(), Warehouse.FORMAT);
        DataStreamWriter writer = rows.writeStream()
                .queryName(name)
                .format(format)
                .trigger(given.trigger)
                .outputMode(options.getChoice(OUTPUT_MODE, OutputMode.APPEND))
                .options(options.without(List.of(OUTPUT_MODE)).asMap());
        if (format.equalsIgnoreCase(Warehouse.FORMAT) && options.get("path") == null) {
            writer.table(table.name().sql());
        }
        return layout.partitionedBy().isEmpty()
                ? writer
                : writer.partitionBy(layout.partitionedBy().toArray(String[]::new));
    }

    /** The declared columns, taken by name. */
    private static DataFrame withColumns(DataFrame rows, StructType declared) {
        if (rows.schema().size() != declared.size()) {
            throw new GyreException(
                    "INCOMPATIBLE_DATA_FOR_TABLE",
                    "The table declares the columns %s, but its query gives %s. Make them agree."
                            .formatted(declared.fieldNames(), rows.schema().fieldNames()));
        }
        DataFrame cast = rows.selectExpr(declared.fields().stream()
                .map(column -> "CAST(%1$s AS %2$s) AS %1$s"
                        .formatted(quoted(column.name()), column.dataType().sql()))
                .toArray(String[]::new));
        for (StructField column : declared.fields()) {
            if (!column.nullable()) {
                cast = failingUnless(
                        cast,
                        quoted(column.name()) + " IS NOT NULL",
                        "The column " + column.name() + " is declared NOT NULL, and a row has a null there.");
            }
        }
        return cast;
    }

    private static DataFrame expecting(DataFrame rows, Statement.Expectation expectation) {
        DataFrame meeting = rows.where(expectation.condition());
        return switch (expectation.onViolation()) {
            case DROP_ROW -> meeting;
            case FAIL_UPDATE ->
                failingUnless(
                        rows,
                        expectation.condition(),
                        "A row does not meet the constraint " + expectation.name() + ".");
            case KEEP_ROW -> {
                LOG.warn(
                        "The constraint {} has no effect. Add ON VIOLATION DROP ROW or FAIL UPDATE.",
                        expectation.name());
                yield rows;
            }
        };
    }

    private static DataFrame failingUnless(DataFrame rows, String condition, String message) {
        String literal = "'" + message.replace("\\", "\\\\").replace("'", "\\'") + "'";
        return rows.where("CASE WHEN (%s\n) THEN true ELSE raise_error(%s) END".formatted(condition, literal));
    }

    private static String quoted(String name) {
        return "`" + name.replace("`", "``") + "`";
    }
}
