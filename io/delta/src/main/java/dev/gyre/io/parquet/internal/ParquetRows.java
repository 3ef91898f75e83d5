package dev.gyre.io.parquet.internal;

import static java.util.Objects.requireNonNull;

import dev.gyre.api.GyreException;
import dev.gyre.api.Row;
import dev.gyre.api.StructType;
import dev.gyre.connector.BadRecordException;
import dev.gyre.connector.SplitReader;
import dev.gyre.io.internal.file.DataFile;
import dev.gyre.operators.internal.row.RowView;
import dev.gyre.operators.internal.row.RowWriter;
import java.io.IOException;
import java.util.Map;
import java.util.function.Function;
import java.util.function.LongPredicate;
import org.apache.parquet.column.page.PageReadStore;
import org.apache.parquet.hadoop.ParquetFileReader;
import org.apache.parquet.hadoop.metadata.FileMetaData;
import org.apache.parquet.io.ColumnIOFactory;
import org.apache.parquet.io.MessageColumnIO;
import org.apache.parquet.io.RecordReader;
import org.apache.parquet.io.api.GroupConverter;
import org.apache.parquet.io.api.RecordMaterializer;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.Type;
import org.jspecify.annotations.Nullable;

/**
 * The rows of one Parquet file. What cannot be decoded is one bad record: a row with a value that does not fit, the
 * rest of a damaged row group, or a whole file whose footer is damaged or whose types are wrong.
 */
public final class ParquetRows implements SplitReader {
    private final ParquetFile file;
    private final StructType schema;
    private final Map<Integer, String> namesById;
    private final LongPredicate deleted;
    private final int maxRowBytes;
    private final RowWriter row;
    private final RowView view;
    private final Target.Faults faults = new Target.Faults();

    private boolean opened;
    private @Nullable ParquetFileReader reader;
    private @Nullable Function<PageReadStore, RecordReader<RowWriter>> decoding;
    private @Nullable RecordReader<RowWriter> records;
    private int nextGroup;
    private long nextRow;
    private long groupEndRow;

    /**
     * @param namesById if not empty, stored fields are matched by their ids, and their names are ignored
     * @param deleted tells the rows to leave out, by their index in the file
     */
    public ParquetRows(
            DataFile file, StructType schema, Map<Integer, String> namesById, LongPredicate deleted, int maxRowBytes) {
        this.file = new ParquetFile(file);
        this.schema = schema;
        this.namesById = namesById;
        this.deleted = deleted;
        this.maxRowBytes = maxRowBytes;
        row = new RowWriter(schema.size(), maxRowBytes);
        view = new RowView(schema);
    }

    @Override
    public @Nullable Row next() throws IOException {
        if (!opened) {
            opened = true;
            open();
        }
        while (readRecord()) {
            if (deleted.test(nextRow - 1)) {
                continue;
            }
            GyreException fault = faults.first;
            if (fault != null) {
                String place = file + " row " + nextRow;
                throw new BadRecordException(fault.condition(), place + ": " + fault.reason(), place, new byte[0]);
            }
            return view.wrap(row.row());
        }
        return null;
    }

    private void open() throws IOException {
        reader = file.open();
        FileMetaData footer = reader.getFileMetaData();
        MessageType stored = footer.getSchema();
        if (stored.getFieldCount() == 0) {
            return;
        }
        Converters.Bound root = new Converters(
                        file.toString(),
                        new ValueConverters(footer.getKeyValueMetaData()),
                        this::nameOf,
                        maxRowBytes,
                        faults)
                .struct(stored, schema, row, () -> {});
        MessageType read =
                new MessageType(stored.getName(), root.read().asGroupType().getFields());
        reader.setRequestedSchema(read);
        // Given the file's schema as well, the library would read the columns in the file's order.
        MessageColumnIO columns = new ColumnIOFactory(footer.getCreatedBy()).getColumnIO(read);
        RecordMaterializer<RowWriter> materializer = new RecordMaterializer<>() {
            @Override
            public RowWriter getCurrentRecord() {
                return row;
            }

            @Override
            public GroupConverter getRootConverter() {
                return root.converter().asGroupConverter();
            }
        };
        decoding = pages -> columns.getRecordReader(pages, materializer);
    }

    private @Nullable String nameOf(Type field) {
        if (namesById.isEmpty()) {
            return field.getName();
        }
        if (field.getId() == null) {
            throw new GyreException(
                    "FAILED_READ_FILE.MISSING_FIELD_IDS",
                    "The table finds its columns by id, and %s gives %s none. Write the file again."
                            .formatted(file, field.getName()));
        }
        return namesById.get(field.getId().intValue());
    }

    private boolean readRecord() throws IOException {
        if (reader == null || decoding == null) {
            return false;
        }
        try {
            while (nextRow == groupEndRow) {
                if (nextGroup == reader.getRowGroups().size()) {
                    return false;
                }
                int group = nextGroup++;
                groupEndRow += reader.getRowGroups().get(group).getRowCount();
                if (nextRow < groupEndRow) {
                    records = decoding.apply(reader.readRowGroup(group));
                }
            }
            faults.first = null;
            requireNonNull(records).read();
            nextRow++;
            return true;
        } catch (IOException | RuntimeException e) {
            String fault = "is damaged in rows %d to %d".formatted(nextRow + 1, groupEndRow);
            nextRow = groupEndRow;
            throw file.damaged(fault, e);
        }
    }

    @Override
    public void close() throws IOException {
        if (reader != null) {
            reader.close();
            reader = null;
        }
    }
}
