package dev.gyre.io.internal.console;

import dev.gyre.api.GyreException;
import dev.gyre.api.StructType;
import dev.gyre.connector.Connector;
import dev.gyre.connector.ConnectorContext;
import dev.gyre.connector.Options;
import dev.gyre.connector.OutputMode;
import dev.gyre.connector.Sink;
import dev.gyre.io.internal.Contexts;
import dev.gyre.operators.internal.Settings;
import dev.gyre.operators.internal.csv.CsvWriter;
import dev.gyre.operators.internal.json.JsonWriter;
import dev.gyre.operators.internal.text.FormatOptions;
import java.io.PrintStream;
import java.util.List;

/** Prints rows to standard output: as Spark's tables, or as lines of JSON or CSV. */
public final class ConsoleConnector implements Connector {
    /** The condition of a failure to print, as when the reader of a pipe has gone. */
    public static final String OUTPUT_CLOSED = "OUTPUT_CLOSED";

    /** The values of the option {@code format}. */
    public enum Style {
        TABLE,
        JSON,
        CSV
    }

    @Override
    public String format() {
        return "console";
    }

    @Override
    public Sink sink(StructType schema, OutputMode mode, ConnectorContext context) {
        Options options = context.options();
        options.allowOnly(List.of("format", "numRows", "truncate", "saveMode"));
        Settings settings = Contexts.settings(context);
        return switch (options.getChoice("format", Style.TABLE)) {
            case TABLE -> new ConsoleTables(schema, context);
            case JSON -> new ConsoleLines(header -> {}, new JsonWriter(schema, settings)::append);
            case CSV -> {
                CsvWriter writer = new CsvWriter(schema, FormatOptions.NONE, settings);
                yield new ConsoleLines(writer::appendHeader, writer::append);
            }
        };
    }

    /** A print stream keeps its failures to itself until it is asked. */
    static void flush(PrintStream out) {
        if (out.checkError()) {
            throw new GyreException(OUTPUT_CLOSED, "Standard output cannot be written to.");
        }
    }
}
