package dev.gyre.io.internal.chronicle;

import static java.util.Objects.requireNonNull;

import dev.gyre.api.DataType;
import dev.gyre.api.StructType;
import dev.gyre.operators.internal.Settings;
import dev.gyre.operators.internal.expression.Types;
import dev.gyre.operators.internal.function.text.Utf8;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.SliceBuilder;
import dev.gyre.operators.internal.text.ValueFormats;
import dev.gyre.operators.internal.text.ValueKind;
import dev.gyre.operators.internal.text.ValuePrinter;
import net.openhft.chronicle.bytes.Bytes;
import net.openhft.chronicle.wire.ValueOut;
import net.openhft.chronicle.wire.Wire;
import net.openhft.chronicle.wire.WireOut;
import net.openhft.chronicle.wire.WireType;
import net.openhft.chronicle.wire.WriteMarshallable;
import org.agrona.concurrent.UnsafeBuffer;

/** Writes rows as named fields in Chronicle's binary wire, which any Chronicle program can read. For one thread. */
final class WireEncoder {
    private final Bytes<byte[]> bytes = Bytes.allocateElasticOnHeap();
    private final Wire wire = WireType.BINARY_LIGHT.apply(bytes);
    private final UnsafeBuffer buffer = new UnsafeBuffer(new byte[0]);
    private final Slice document = new Slice();
    private final Node root;

    WireEncoder(StructType schema) {
        root = new Node(schema);
    }

    /** A document at the start of an array, with room for something else before its fields. Valid until the next call. */
    Slice encode(BinaryRow row, int reservedBytes) {
        wire.reset();
        bytes.writeSkip(reservedBytes);
        root.items.wrap(row.buffer(), row.offset(), row.length());
        root.writeFields(wire);
        buffer.wrap(requireNonNull(bytes.underlyingObject()));
        return document.wrap(buffer, 0, (int) bytes.writePosition());
    }

    /** One place in the schema. */
    private static final class Node {
        private final ValueKind kind;
        private final ValuePrinter printer;
        private final String[] names;
        private final Node[] parts;
        private final BinaryRow items;
        private final BinaryRow keys = new BinaryRow(0);
        private final BinaryRow elements = new BinaryRow(0);
        private final Slice value = new Slice();
        private final SliceBuilder scratch = new SliceBuilder(Integer.MAX_VALUE - Long.BYTES);
        private final StringBuilder text = new StringBuilder();
        private final WriteMarshallable fields = this::writeFields;

        Node(DataType type) {
            kind = ValueKind.of(type);
            printer = new ValuePrinter(type, ValueFormats.ofCast(Settings.DEFAULT));
            names = type instanceof StructType struct ? struct.fieldNames().toArray(String[]::new) : new String[0];
            parts = Types.parts(type).stream().map(Node::new).toArray(Node[]::new);
            items = new BinaryRow(parts.length);
        }

        void writeFields(WireOut out) {
            for (int i = 0; i < parts.length; i++) {
                parts[i].write(items, i, out.write(names[i]));
            }
        }

        private void write(BinaryRow row, int index, ValueOut out) {
            if (row.isNull(index)) {
                out.nu11();
                return;
            }
            switch (kind) {
                case BOOLEAN -> out.bool(row.getBoolean(index));
                case FLOAT -> out.fixedFloat32(row.getFloat(index));
                case DOUBLE -> out.fixedFloat64(row.getDouble(index));
                case STRING -> out.text(Utf8.decode(row.getSlice(index, value), text));
                case DECIMAL ->
                    out.text(Utf8.decode(
                            printer.append(row, index, scratch.clear()).slice(), text));
                case BINARY -> out.bytes(row.getSlice(index, value).toBytes());
                case STRUCT -> {
                    items.wrap(row.getSlice(index, value));
                    out.marshallable(fields);
                }
                case ARRAY -> {
                    elements.wrapArray(row.getSlice(index, value));
                    out.sequence(this, Node::writeElements);
                }
                case MAP -> {
                    items.wrap(row.getSlice(index, value));
                    keys.wrapArray(items.getSlice(0, value));
                    elements.wrapArray(items.getSlice(1, value));
                    out.sequence(this, Node::writeEntries);
                }
                default -> out.fixedInt64(row.getLong(index));
            }
        }

        private void writeElements(ValueOut out) {
            for (int i = 0; i < elements.size(); i++) {
                parts[0].write(elements, i, out);
            }
        }

        private void writeEntries(ValueOut out) {
            for (int i = 0; i < keys.size(); i++) {
                parts[0].write(keys, i, out);
                parts[1].write(elements, i, out);
            }
        }
    }
}
