package dev.gyre.io.avro.internal;

import static java.util.Objects.requireNonNull;

import dev.gyre.api.ArrayType;
import dev.gyre.api.DataType;
import dev.gyre.api.GyreException;
import dev.gyre.api.MapType;
import dev.gyre.api.Row;
import dev.gyre.api.StructField;
import dev.gyre.api.StructType;
import dev.gyre.connector.BadRecordException;
import dev.gyre.connector.ConnectorContext;
import dev.gyre.connector.SplitReader;
import dev.gyre.io.internal.Contexts;
import dev.gyre.io.internal.file.DataFile;
import dev.gyre.io.internal.file.Ending;
import dev.gyre.io.internal.file.FileDecoder;
import dev.gyre.operators.internal.DataException;
import dev.gyre.operators.internal.Settings;
import dev.gyre.operators.internal.row.RowView;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.Value;
import java.io.EOFException;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.apache.avro.JsonProperties;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Reads Avro files into rows of one schema. Fields are found by name, ignoring case, and a missing one is null. */
final class AvroFiles implements FileDecoder {
    /** A block may be this many times as large as a row. */
    private static final long BLOCK_ROWS = 16;

    private static final String CUT_SHORT = "it stops in the middle, as an unfinished copy does";

    private final StructType columns;
    private final Settings settings;
    private final @Nullable Schema given;
    private final int maxBlockBytes;

    AvroFiles(StructType columns, ConnectorContext context) {
        this.columns = columns;
        settings = Contexts.settings(context);
        String text = context.options().get("avroSchema");
        given = text == null ? null : AvroTypes.parse(text);
        maxBlockBytes = (int) Math.min(1 << 30, Math.max(1 << 20, BLOCK_ROWS * settings.maxRowBytes()));
    }

    /** As in Spark, the first file speaks for all. */
    @Nullable
    StructType infer(List<DataFile> files) throws IOException {
        Schema schema = given;
        DataFile first =
                files.stream().filter(file -> file.sizeBytes() > 0).findFirst().orElse(null);
        if (schema == null && first != null) {
            try (Container container = new Container(first, maxBlockBytes)) {
                try {
                    schema = container.start();
                } catch (EOFException torn) {
                    throw container.damaged(CUT_SHORT);
                }
            }
        }
        if (schema == null) {
            return null;
        }
        if (!(AvroTypes.toSql(schema) instanceof StructType found)) {
            throw AvroTypes.incompatible("Avro files must hold records, not values of the type %s."
                    .formatted(schema.getType().getName()));
        }
        return found.asNullable();
    }

    @Override
    public Ending ending(DataFile file) throws IOException {
        try (Container container = new Container(file, maxBlockBytes)) {
            container.start();
            Ending ending = Ending.OPEN;
            while (container.next()) {
                ending = Ending.WHOLE;
            }
            return ending;
        } catch (EOFException torn) {
            return Ending.TORN;
        } catch (GyreException raisedAgainWhenRead) {
            return Ending.WHOLE;
        }
    }

    @Override
    public SplitReader read(DataFile file) throws IOException {
        return new Rows(new Container(file, maxBlockBytes), file.location());
    }

    /** The schema that resolves stored values to a type. Avro's own rules then allow a number to widen. */
    private static Schema wanted(Schema stored, DataType type, String path) {
        Schema only = AvroTypes.members(stored).size() == 1
                ? AvroTypes.members(stored).get(0)
                : stored;
        Schema wanted;
        if (type instanceof StructType struct && only.getType() == Schema.Type.RECORD) {
            wanted = record(only, struct, path);
        } else if (type instanceof ArrayType array && only.getType() == Schema.Type.ARRAY) {
            wanted = Schema.createArray(wanted(only.getElementType(), array.elementType(), path));
        } else if (type instanceof MapType map
                && map.keyType() == DataType.STRING
                && only.getType() == Schema.Type.MAP) {
            wanted = Schema.createMap(wanted(only.getValueType(), map.valueType(), path));
        } else {
            DataType has = AvroTypes.toSql(stored);
            if (new StructType()
                    .add("v", has)
                    .asNullable()
                    .equals(new StructType().add("v", type).asNullable())) {
                return stored;
            }
            boolean widens = has == DataType.VOID
                    || (type == DataType.BIGINT && has == DataType.INT)
                    || (type == DataType.DOUBLE && (has == DataType.FLOAT || has == DataType.INT));
            if (!widens) {
                throw AvroTypes.incompatible(
                        "%s is stored as %s, which cannot be read as %s. Declare that type, and cast."
                                .formatted(path, has.sql(), type.sql()));
            }
            return AvroTypes.toAvro(type, true);
        }
        return stored.isNullable() ? Schema.createUnion(Schema.create(Schema.Type.NULL), wanted) : wanted;
    }

    private static Schema record(Schema stored, StructType type, String path) {
        List<Schema.Field> fields = new ArrayList<>();
        for (StructField column : type.fields()) {
            Schema.Field field = Optional.ofNullable(stored.getField(column.name()))
                    .or(() -> stored.getFields().stream()
                            .filter(each -> each.name().equalsIgnoreCase(column.name()))
                            .findFirst())
                    .orElse(null);
            if (field == null) {
                fields.add(new Schema.Field(
                        "gyre_absent_" + fields.size(),
                        Schema.create(Schema.Type.NULL),
                        null,
                        JsonProperties.NULL_VALUE));
            } else {
                fields.add(
                        new Schema.Field(field, wanted(field.schema(), column.dataType(), path + "." + column.name())));
            }
        }
        return Schema.createRecord(stored.getName(), null, stored.getNamespace(), false, fields);
    }

    private final class Rows implements SplitReader {
        private final Container container;
        private final String location;
        private final AvroInput block = new AvroInput();
        private final RowView view = new RowView(columns);
        private @Nullable AvroReader reader;
        private long left;
        private boolean ended;

        Rows(Container container, String location) {
            this.container = container;
            this.location = location;
        }

        /** A bad record ends its block, since nothing says where the next one starts. A bad frame ends the file. */
        @Override
        public @Nullable Row next() throws IOException {
            while (left == 0) {
                if (block.remaining() > 0) {
                    throw skipBlock("a block has more bytes than its records");
                }
                if (!nextBlock()) {
                    return null;
                }
                block.wrap(Slice.of(container.decompress()));
                left = container.records();
            }
            left--;
            try {
                Value value = requireNonNull(reader).read(block);
                if (value.isNull()) {
                    throw container.damaged("a record is null");
                }
                return view.wrap(
                        value.getSlice().buffer(),
                        value.getSlice().offset(),
                        value.getSlice().length());
            } catch (DataException e) {
                throw skipBlock("%s With it go the %d records after it in its block".formatted(e.reason(), left));
            }
        }

        private BadRecordException skipBlock(String reason) {
            left = 0;
            block.wrap(new Slice());
            return container.damaged(reason);
        }

        private boolean nextBlock() throws IOException {
            if (ended) {
                return false;
            }
            ended = true;
            try {
                if (reader == null) {
                    reader = resolve(container.start());
                }
                ended = !container.next();
                return !ended;
            } catch (EOFException torn) {
                throw container.damaged(CUT_SHORT);
            }
        }

        private AvroReader resolve(Schema written) {
            try {
                return new AvroReader(written, wanted(given == null ? written : given, columns, "record"), settings);
            } catch (GyreException e) {
                throw new GyreException(e.condition(), location + ": " + e.reason(), e);
            }
        }

        @Override
        public void close() throws IOException {
            container.close();
        }
    }
}
