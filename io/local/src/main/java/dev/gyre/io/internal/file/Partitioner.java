package dev.gyre.io.internal.file;

import dev.gyre.api.GyreException;
import dev.gyre.api.StructField;
import dev.gyre.api.StructType;
import dev.gyre.connector.ConnectorContext;
import dev.gyre.connector.Options;
import dev.gyre.io.internal.Contexts;
import dev.gyre.operators.internal.Settings;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.Layout;
import dev.gyre.operators.internal.row.RowWriter;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.SliceBuilder;
import dev.gyre.operators.internal.text.ValueFormats;
import dev.gyre.operators.internal.text.ValueKind;
import dev.gyre.operators.internal.text.ValuePrinter;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Parts a row, by the option {@code partitionBy}, into the folder that it belongs in and the columns that files hold. */
public final class Partitioner {
    private final StructType dataColumns;
    private final int[] partitionIndexes;
    private final Slice[] prefixes;
    private final ValuePrinter[] printers;
    private final int[] dataIndexes;
    private final Layout[] layouts;
    private final RowWriter data;
    private final SliceBuilder value;
    private final SliceBuilder folder;

    Partitioner(StructType schema, ConnectorContext context) {
        this(schema, columns(context.options()), Contexts.settings(context));
    }

    public Partitioner(StructType schema, List<String> names, Settings settings) {
        partitionIndexes =
                names.stream().mapToInt(schema::fieldIndex).distinct().toArray();
        dataIndexes = IntStream.range(0, schema.size())
                .filter(index -> IntStream.of(partitionIndexes).noneMatch(partition -> partition == index))
                .toArray();
        if (dataIndexes.length == 0) {
            throw new GyreException(
                    "ALL_PARTITION_COLUMNS_NOT_ALLOWED", "No column is left for the files. Partition by fewer.");
        }
        dataColumns =
                new StructType(IntStream.of(dataIndexes).mapToObj(schema::field).toList());
        layouts = dataColumns.fields().stream()
                .map(field -> Layout.of(field.dataType()))
                .toArray(Layout[]::new);
        List<StructField> partitions =
                IntStream.of(partitionIndexes).mapToObj(schema::field).toList();
        prefixes = partitions.stream().map(field -> prefix(field, settings)).toArray(Slice[]::new);
        printers = partitions.stream()
                .map(field -> new ValuePrinter(field.dataType(), ValueFormats.ofCast(settings)))
                .toArray(ValuePrinter[]::new);
        data = new RowWriter(dataIndexes.length, settings.maxRowBytes());
        value = new SliceBuilder(settings.maxRowBytes());
        folder = new SliceBuilder(settings.maxRowBytes());
    }

    /** The names that the option {@code partitionBy} gives. */
    public static List<String> columns(Options options) {
        return Stream.of(options.get("partitionBy", "").split(","))
                .map(String::strip)
                .filter(name -> !name.isEmpty())
                .toList();
    }

    private static Slice prefix(StructField column, Settings settings) {
        if (ValueKind.of(column.dataType()).isNested()) {
            throw new GyreException(
                    "INVALID_PARTITION_COLUMN_DATA_TYPE",
                    "Cannot partition by %s. Use a column of single values.".formatted(column.toDDL()));
        }
        SliceBuilder prefix = new SliceBuilder(settings.maxRowBytes());
        Partitions.escape(Slice.of(column.name()), prefix);
        return prefix.appendByte('=').slice();
    }

    public StructType dataColumns() {
        return dataColumns;
    }

    boolean isPartitioned() {
        return partitionIndexes.length > 0;
    }

    /** Such as {@code year=2025/month=3/}, or nothing. Valid until the next call. */
    Slice folder(BinaryRow row) {
        folder.clear();
        for (int i = 0; i < partitionIndexes.length; i++) {
            value.clear();
            if (!row.isNull(partitionIndexes[i])) {
                printers[i].append(row, partitionIndexes[i], value);
            }
            folder.append(prefixes[i]);
            Partitions.escape((value.length() == 0 ? value.appendText(Partitions.NULL_VALUE) : value).slice(), folder);
            folder.appendByte('/');
        }
        return folder.slice();
    }

    BinaryRow data(BinaryRow row) {
        if (!isPartitioned()) {
            return row;
        }
        data.reset();
        for (int i = 0; i < dataIndexes.length; i++) {
            data.copy(i, row, dataIndexes[i], layouts[i]);
        }
        return data.row();
    }
}
