package dev.gyre.io.internal.text;

import dev.gyre.api.DataType;
import dev.gyre.api.GyreException;
import dev.gyre.api.Row;
import dev.gyre.api.StructType;
import dev.gyre.connector.ConnectorContext;
import dev.gyre.connector.SplitReader;
import dev.gyre.io.internal.file.DataFile;
import dev.gyre.io.internal.file.Ending;
import dev.gyre.io.internal.file.FileConnector;
import dev.gyre.io.internal.file.FileDecoder;
import dev.gyre.io.internal.file.FileEncoder;
import dev.gyre.operators.internal.DataException;
import dev.gyre.operators.internal.row.RowView;
import dev.gyre.operators.internal.row.RowWriter;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.text.FormatOptions;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Text files: a row for each line, in one string column. */
public final class TextConnector extends FileConnector {
    @Override
    public String format() {
        return "text";
    }

    @Override
    protected List<String> readOptions() {
        return FormatOptions.keys(TextOptions.KEYS, List.of("wholetext"));
    }

    @Override
    protected List<String> writeOptions() {
        return LineEncoder.KEYS;
    }

    @Override
    protected StructType fixedColumns() {
        return new StructType().add("value", DataType.STRING);
    }

    @Override
    protected StructType infer(List<DataFile> files, ConnectorContext context) {
        return fixedColumns();
    }

    @Override
    protected void checkColumns(StructType columns) {
        if (columns.size() != 1 || columns.field(0).dataType() != DataType.STRING) {
            throw new GyreException(
                    "UNSUPPORTED_DATA_TYPE_FOR_DATASOURCE",
                    "A text file holds one STRING column, not %s. Use csv or json, or make one string of them."
                            .formatted(columns.toDDL()));
        }
    }

    @Override
    protected FileDecoder decoder(StructType columns, ConnectorContext context) {
        TextOptions options = TextOptions.of(context);
        boolean wholeText = context.options().getBoolean("wholetext", false);
        return new FileDecoder() {
            @Override
            public SplitReader read(DataFile file) throws IOException {
                checkColumns(columns);
                return new TextReader(TextInput.open(file, options), columns, wholeText, options.maxRecordBytes());
            }

            @Override
            public Ending ending(DataFile file) throws IOException {
                try (TextInput input = TextInput.open(file, options)) {
                    return wholeText ? Ending.OPEN : input.endingOfLines();
                }
            }
        };
    }

    @Override
    protected FileEncoder encoder(StructType columns, ConnectorContext context) {
        Slice value = new Slice();
        return new LineEncoder(".txt", context, null, (row, out) -> {
            if (!row.isNull(0)) {
                out.append(row.getSlice(0, value));
            }
        });
    }

    private static final class TextReader implements SplitReader {
        private final TextInput input;
        private final boolean wholeText;
        private final RowWriter writer;
        private final RowView view;

        TextReader(TextInput input, StructType columns, boolean wholeText, int maxRowBytes) {
            this.input = input;
            this.wholeText = wholeText;
            writer = new RowWriter(1, maxRowBytes);
            view = new RowView(columns);
        }

        @Override
        public @Nullable Row next() throws IOException {
            Slice bytes = wholeText ? rest() : input.nextLine();
            if (bytes == null) {
                return null;
            }
            long line = input.lineNumber() - (wholeText ? 0 : 1);
            Slice text = input.toUtf8(bytes);
            if (text == null) {
                throw input.badRecord("MALFORMED_CHARACTER_CODING", line, TextInput.UNKNOWN_ENCODING, bytes);
            }
            try {
                writer.reset().setSlice(0, text);
            } catch (DataException e) {
                throw input.badRecord(e.condition(), line, e.reason(), bytes);
            }
            return view.wrap(writer.row());
        }

        private @Nullable Slice rest() throws IOException {
            while (!input.isExhausted() && !input.isFull()) {
                input.fill();
            }
            Slice rest = input.window();
            input.abandon();
            return rest.length() == 0 ? null : rest;
        }

        @Override
        public void close() throws IOException {
            input.close();
        }
    }
}
