package dev.gyre.io.internal.csv;

import dev.gyre.api.GyreException;
import dev.gyre.api.Row;
import dev.gyre.api.StructField;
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
import dev.gyre.operators.internal.csv.CsvDecoder;
import dev.gyre.operators.internal.csv.CsvDialect;
import dev.gyre.operators.internal.csv.CsvTokenizer;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.RowView;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.text.Excerpt;
import dev.gyre.operators.internal.text.FormatOptions;
import dev.gyre.operators.internal.text.ParseMode;
import dev.gyre.operators.internal.text.UnreadFields;
import dev.gyre.operators.internal.text.ValueKind;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads CSV files into rows of one schema. */
final class CsvFiles implements FileDecoder {
    private final StructType wholeSchema;
    private final StructType schema;
    private final List<String> columns;
    private final FormatOptions options;
    private final Settings settings;
    private final TextOptions text;
    private final ParseMode mode;
    private UnreadFields unread = UnreadFields.NONE;

    CsvFiles(StructType wholeSchema, ConnectorContext context) {
        this.wholeSchema = wholeSchema;
        options = Contexts.formatOptions(context);
        schema = RescuedData.without(wholeSchema, options);
        settings = Contexts.settings(context);
        text = TextOptions.of(context);
        mode = ParseMode.of(options, ParseMode.FAILFAST);
        columns = CsvDecoder.dataColumns(schema, options);
        checkOptions();
    }

    /** Each file reads the options afresh, and a stream's first file may be hours away. */
    private void checkOptions() {
        CsvDialect.of(options);
        CsvLayout.skipRows(options);
        List.of("header", "enforceSchema", "inferSchema").forEach(key -> options.flag(key, false));
        new CsvDecoder(schema, options, settings, new PeoplesSpelling(options, settings, NumberSpelling.Mark.POINT));
    }

    @Override
    public boolean skip(UnreadFields fields) {
        unread = fields;
        return true;
    }

    @Override
    public SplitReader read(DataFile file) throws IOException {
        TextInput input = TextInput.open(file, text);
        try {
            return new Rows(input, new CsvRecords(input, options, columns, settings.maxRowBytes()));
        } catch (IOException | RuntimeException e) {
            input.close();
            throw e;
        }
    }

    @Override
    public Ending ending(DataFile file) throws IOException {
        try (TextInput input = TextInput.open(file, text)) {
            try {
                return new CsvRecords(input, options, columns, settings.maxRowBytes()).ending();
            } catch (GyreException refusal) {
                // Half a header is refused too. If the refusal stands, reading the file raises it again.
                boolean torn = refusal.condition().equals(TextInput.DAMAGED)
                        || (input.isExhausted()
                                && input.window().toString().lines().count() == 1
                                && input.endingOfLines() != Ending.WHOLE);
                return torn ? Ending.TORN : input.endingOfLines();
            }
        }
    }

    private final class Rows implements SplitReader {
        private final TextInput input;
        private final CsvRecords records;
        private final PeoplesSpelling spelling;
        private final CsvDecoder decoder;
        private final Tolerance tolerance;
        private final @Nullable RescuedData rescued;
        private final int[] unclaimed;
        private final List<Slice> names;
        private final RowView view = new RowView(schema);

        Rows(TextInput input, CsvRecords records) {
            this.input = input;
            this.records = records;
            spelling = new PeoplesSpelling(options, settings, records.layout().decimalMark());
            decoder = new CsvDecoder(schema, options, settings, spelling);
            tolerance = new Tolerance(mode, input, settings);
            rescued = RescuedData.of(wholeSchema, options, input.location(), settings);
            decoder.skip(unread, mode != ParseMode.PERMISSIVE || rescued != null);
            unclaimed = records.layout().unclaimed();
            names = records.layout().names().stream().map(Slice::of).toList();
        }

        @Override
        public @Nullable Row next() throws IOException {
            for (CsvTokenizer record = records.next(); record != null; record = records.next()) {
                boolean wellFormed = records.isWellFormed();
                BinaryRow row = decode(record, wellFormed);
                if ((wellFormed && (rescued != null || decoder.misfits() == 0)) || keeps(record, wellFormed)) {
                    return rescued == null ? view.wrap(row) : rescue(rescued, record, row);
                }
            }
            return null;
        }

        private Row rescue(RescuedData into, CsvTokenizer record, BinaryRow row) {
            try {
                for (int column = 0; decoder.misfits() > 0 && column < columns.size(); column++) {
                    if (decoder.isMisfit(column)) {
                        into.add(
                                Slice.of(columns.get(column)),
                                record.get(records.layout().fields()[column]));
                    }
                }
                for (int field : unclaimed) {
                    if (field < record.size() && record.get(field).length() > 0) {
                        into.add(names.get(field), record.get(field));
                    }
                }
                return into.complete(row);
            } catch (DataException beyondLimit) {
                into.json().clear();
                throw input.badRecord(beyondLimit.condition(), records.line(), beyondLimit.reason(), record.record());
            }
        }

        private BinaryRow decode(CsvTokenizer record, boolean wellFormed) {
            try {
                return decoder.decode(record, records.layout().fields(), !wellFormed);
            } catch (DataException beyondLimit) {
                throw input.badRecord(beyondLimit.condition(), records.line(), beyondLimit.reason(), record.record());
            }
        }

        private boolean keeps(CsvTokenizer record, boolean wellFormed) {
            String problem = !tolerance.wantsProblem() ? "" : wellFormed ? misfit(record) : records.problem();
            int absent = Math.max(0, records.layout().width() - record.size());
            return tolerance.keeps(records.line(), record.record(), decoder.misfits() + absent, problem);
        }

        private String misfit(CsvTokenizer record) {
            StructField column = schema.field(schema.fieldIndex(columns.get(decoder.firstMisfit())));
            Slice cell = record.get(records.layout().fields()[decoder.firstMisfit()]);
            return "The value %s does not fit the column %s, which is %s. %s"
                    .formatted(
                            Excerpt.of(cell),
                            column.name(),
                            column.dataType().sql(),
                            spelling.advice(cell, ValueKind.of(column.dataType())));
        }

        @Override
        public void close() throws IOException {
            tolerance.warn();
            input.close();
        }
    }
}
