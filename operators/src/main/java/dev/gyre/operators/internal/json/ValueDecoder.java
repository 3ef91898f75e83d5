package dev.gyre.operators.internal.json;

import static java.util.Objects.requireNonNull;

import dev.gyre.api.ArrayType;
import dev.gyre.api.DataType;
import dev.gyre.api.StructType;
import dev.gyre.operators.internal.function.text.Alphabet;
import dev.gyre.operators.internal.row.FieldWriter;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.text.ValueKind;
import dev.gyre.operators.internal.text.ValueParser;
import org.jspecify.annotations.Nullable;

/** Reads the JSON of one place in a schema. */
final class ValueDecoder {
    private final String path;
    private final DataType type;
    private final ValueKind kind;
    private final Decoding decoding;
    private final JsonCursor json;
    private final ValueParser parser;
    private final @Nullable StructDecoder struct;
    private final @Nullable CollectionDecoder collection;

    ValueDecoder(String path, DataType type, Decoding decoding) {
        this.path = path;
        this.type = type;
        this.decoding = decoding;
        kind = ValueKind.of(type);
        json = decoding.json;
        parser = new ValueParser(type, decoding.formats);
        struct = type instanceof StructType fields ? new StructDecoder(path, fields, decoding) : null;
        collection =
                kind == ValueKind.ARRAY || kind == ValueKind.MAP ? new CollectionDecoder(path, type, decoding) : null;
    }

    String path() {
        return path;
    }

    @Nullable
    StructDecoder struct() {
        return struct;
    }

    /** The value of a whole text, or null if it does not fit. Here alone, one object will do for an array of them. */
    @Nullable
    Slice readRoot(JsonToken token) {
        boolean single = token == JsonToken.OBJECT
                && type instanceof ArrayType array
                && array.elementType() instanceof StructType;
        return single ? requireNonNull(collection).readSingle(token) : readNested(token);
    }

    /** Reads the value that the cursor has just begun. If it does not fit, notes that, and writes nothing. */
    boolean read(JsonToken token, FieldWriter out, int index) {
        if (token == JsonToken.NULL || kind == ValueKind.VOID) {
            json.skip(token);
            out.setNull(index);
            return true;
        }
        if (kind.isNested()) {
            return store(readNested(token), out, index);
        }
        if (readScalar(token, out, index)) {
            return true;
        }
        decoding.misfit(token, path, type);
        return false;
    }

    private @Nullable Slice readNested(JsonToken token) {
        if (token != (kind == ValueKind.ARRAY ? JsonToken.ARRAY : JsonToken.OBJECT)) {
            decoding.misfit(token, path, type);
            return null;
        }
        return struct == null ? requireNonNull(collection).read() : struct.read();
    }

    private boolean readScalar(JsonToken token, FieldWriter out, int index) {
        if (token == JsonToken.STRING) {
            return readString(json.text(), out, index);
        }
        boolean number = token == JsonToken.INTEGER || token == JsonToken.FRACTION;
        return switch (kind) {
            case STRING -> store(decoding.asText(token), out, index);
            case BOOLEAN ->
                (token == JsonToken.TRUE || token == JsonToken.FALSE) && parser.parse(json.text(), out, index);
            case TINYINT, SMALLINT, INT, BIGINT -> token == JsonToken.INTEGER && parser.parse(json.text(), out, index);
            case FLOAT, DOUBLE, DECIMAL -> number && parser.parse(json.text(), out, index);
            case TIMESTAMP -> token == JsonToken.INTEGER && parser.parseEpochSeconds(json.text(), out, index);
            default -> false;
        };
    }

    private boolean readString(Slice text, FieldWriter out, int index) {
        return switch (kind) {
            case STRING -> store(text, out, index);
            case BINARY ->
                text.length() % 4 == 0
                        && store(Alphabet.BASE64.decodeStrictly(text, decoding.scratch.clear()), out, index);
            case FLOAT, DOUBLE ->
                decoding.allowNonNumericNumbers
                        && JsonCursor.isNonNumericNumber(text)
                        && parser.parse(text, out, index);
            case DECIMAL -> parser.parse(ValueParser.withoutCommas(text, decoding.scratch.clear()), out, index);
            case DATE, TIMESTAMP, TIMESTAMP_NTZ, DAY_TIME_INTERVAL, YEAR_MONTH_INTERVAL ->
                parser.parse(text, out, index);
            default -> false;
        };
    }

    private static boolean store(@Nullable Slice value, FieldWriter out, int index) {
        if (value != null) {
            out.setSlice(index, value);
        }
        return value != null;
    }
}
