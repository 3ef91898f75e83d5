package dev.gyre.io.internal.json;

import static java.util.Objects.requireNonNull;

import dev.gyre.api.Row;
import dev.gyre.api.StructType;
import dev.gyre.connector.ConnectorContext;
import dev.gyre.connector.SplitReader;
import dev.gyre.io.internal.Contexts;
import dev.gyre.io.internal.file.DataFile;
import dev.gyre.io.internal.file.Ending;
import dev.gyre.io.internal.file.FileDecoder;
import dev.gyre.io.internal.file.RescuedData;
import dev.gyre.io.internal.text.TextInput;
import dev.gyre.io.internal.text.TextOptions;
import dev.gyre.io.internal.text.Tolerance;
import dev.gyre.operators.internal.DataException;
import dev.gyre.operators.internal.Settings;
import dev.gyre.operators.internal.json.JsonReader;
import dev.gyre.operators.internal.json.JsonTypes;
import dev.gyre.operators.internal.row.RowView;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.text.FormatOptions;
import dev.gyre.operators.internal.text.ParseMode;
import dev.gyre.operators.internal.text.UnreadFields;
import java.io.IOException;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Reads JSON files into rows of one schema. */
final class JsonFiles implements FileDecoder {
    private static final Logger LOG = LoggerFactory.getLogger(JsonFiles.class);

    private final StructType schema;
    private final StructType columns;
    private final FormatOptions options;
    private final Settings settings;
    private final TextOptions text;
    private final ParseMode mode;
    private final @Nullable Boolean multiLine;

    /** Has no columns, and so only finds where values end. */
    private final JsonReader skimmer;

    private UnreadFields unread = UnreadFields.NONE;

    JsonFiles(StructType schema, ConnectorContext context) {
        this.schema = schema;
        options = Contexts.formatOptions(context);
        columns = RescuedData.without(schema, options);
        settings = Contexts.settings(context);
        text = TextOptions.of(context);
        mode = ParseMode.of(options, options.has(RescuedData.KEY) ? ParseMode.FAILFAST : ParseMode.PERMISSIVE);
        multiLine = options.has("multiLine") ? options.flag("multiLine", false) : null;
        // Each file gets a reader of its own. This one checks the options before any has come.
        new JsonReader(columns, options, settings, true);
        skimmer = new JsonReader(new StructType(), options, settings, true);
    }

    private JsonRecords records(TextInput input, JsonReader reader) {
        return new JsonRecords(input, reader, multiLine == null ? JsonRecords.spansLines(input, skimmer) : multiLine);
    }

    @Override
    public boolean skip(UnreadFields fields) {
        unread = fields;
        return true;
    }

    @Override
    public SplitReader read(DataFile file) throws IOException {
        JsonReader reader = new JsonReader(columns, options, settings, true);
        reader.skip(options.has(RescuedData.KEY) ? UnreadFields.NONE : unread, mode);
        return new Rows(TextInput.open(file, text), reader);
    }

    @Override
    public Ending ending(DataFile file) throws IOException {
        try (TextInput input = TextInput.open(file, text)) {
            return records(input, skimmer).ending();
        }
    }

    /** Shows the objects of a file to the inference, and tells whether there was anything else. */
    boolean inferFrom(DataFile file, JsonTypes types) throws IOException {
        boolean corrupt = false;
        try (TextInput input = TextInput.open(file, text)) {
            JsonRecords records = records(input, skimmer);
            for (JsonRecords.Found found = records.next(); found != JsonRecords.Found.END; found = records.next()) {
                if (found == JsonRecords.Found.WHOLE) {
                    types.add(records.text());
                }
                corrupt |= found == JsonRecords.Found.MALFORMED || found == JsonRecords.Found.BROKEN;
            }
        }
        return corrupt;
    }

    private final class Rows implements SplitReader {
        private final TextInput input;
        private final JsonReader reader;
        private final JsonRecords records;
        private final Tolerance tolerance;
        private final RowView view = new RowView(columns);
        private final @Nullable RescuedData rescued;
        private @Nullable JsonReader rescuer;
        private final Set<String> missedByCase = new HashSet<>();

        Rows(TextInput input, JsonReader reader) {
            this.input = input;
            this.reader = reader;
            records = records(input, reader);
            tolerance = new Tolerance(mode, input, settings);
            rescued = RescuedData.of(schema, options, input.location(), settings);
        }

        @Override
        public @Nullable Row next() throws IOException {
            for (JsonRecords.Found found = records.next(); found != JsonRecords.Found.END; found = records.next()) {
                boolean object = found == JsonRecords.Found.WHOLE || found == JsonRecords.Found.PARTIAL;
                if (rescued != null) {
                    if (object || keeps(found)) {
                        return rescue(rescued, object);
                    }
                } else if (found == JsonRecords.Found.WHOLE || keeps(found)) {
                    warnOfCase(reader.missedByCase());
                    Slice row = requireNonNull(reader.value());
                    return view.wrap(row.buffer(), row.offset(), row.length());
                }
            }
            return null;
        }

        private Row rescue(RescuedData into, boolean object) {
            Slice row = requireNonNull(reader.value());
            try {
                if (object && reader.lostAnything()) {
                    if (rescuer == null) {
                        rescuer = new JsonReader(columns, options, settings, true);
                    }
                    rescuer.rescue(records.text(), into.json());
                    into.reopen();
                }
                return into.complete(RowView.binary(view.wrap(row.buffer(), row.offset(), row.length())));
            } catch (DataException beyondLimit) {
                into.json().clear();
                throw input.badRecord(beyondLimit.condition(), records.line(), beyondLimit.reason(), records.text());
            }
        }

        private boolean keeps(JsonRecords.Found found) {
            if (found == JsonRecords.Found.BROKEN && !options.has("mode")) {
                // One row of nulls would stand for any number of lost ones.
                throw input.badRecord(ParseMode.MALFORMED, records.line(), records.problem(), records.text());
            }
            int nulled = switch (found) {
                case PARTIAL -> reader.misfits();
                case TRAILING -> 0;
                default -> columns.size();
            };
            String problem = tolerance.wantsProblem() ? records.problem() : "";
            return tolerance.keeps(records.line(), records.text(), nulled, problem)
                    && found != JsonRecords.Found.TRAILING;
        }

        private void warnOfCase(@Nullable String column) {
            if (column != null && missedByCase.add(column)) {
                LOG.warn(
                        "{} line {}: The column {} is null, though a field has its name in another case. Spell the column as the file does.",
                        input.location(),
                        records.line(),
                        column);
            }
        }

        @Override
        public void close() throws IOException {
            tolerance.warn();
            input.close();
        }
    }
}
