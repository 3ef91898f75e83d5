package dev.gyre.io.avro.internal;

import dev.gyre.api.ArrayType;
import dev.gyre.api.AtomicType;
import dev.gyre.api.DataType;
import dev.gyre.api.DecimalType;
import dev.gyre.api.GyreException;
import dev.gyre.api.MapType;
import dev.gyre.api.StructField;
import dev.gyre.api.StructType;
import dev.gyre.operators.internal.row.Layout;
import java.math.BigInteger;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.LogicalType;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;

/** Converts between Avro's schemas and SQL's types, as Spark does. */
public final class AvroTypes {
    /** Where Spark notes a type that Avro lacks. */
    private static final String SPARK_TYPE = "spark.sql.catalyst.type";

    /** A schema can use a record twice at each level, so its text says little about its size. */
    private static final int MOST_VALUES = 100_000;

    private final Set<String> enclosing = new HashSet<>();
    private int values;

    private AvroTypes() {}

    public static Schema parse(String json) {
        try {
            return new Schema.Parser().setValidateDefaults(false).parse(json);
        } catch (AvroRuntimeException | IllegalArgumentException | NullPointerException e) {
            // The parser reports a name that is never defined with the last of these.
            throw new GyreException("INVALID_AVRO_SCHEMA", "The Avro schema cannot be read: " + e.getMessage());
        }
    }

    public static DataType toSql(Schema schema) {
        return new AvroTypes().typeOf(schema);
    }

    /** The branches of a union but null, or else the schema itself. */
    static List<Schema> members(Schema schema) {
        return schema.isUnion()
                ? schema.getTypes().stream()
                        .filter(branch -> branch.getType() != Schema.Type.NULL)
                        .toList()
                : List.of(schema);
    }

    /** The one member whose type holds the values of all, or null if the union is a struct with a field for each. */
    static @Nullable Schema widest(List<Schema> members) {
        Set<Schema.Type> types = members.stream().map(Schema::getType).collect(Collectors.toSet());
        if (members.size() <= 1) {
            return members.isEmpty() ? Schema.create(Schema.Type.NULL) : members.get(0);
        }
        if (types.equals(Set.of(Schema.Type.INT, Schema.Type.LONG))) {
            return Schema.create(Schema.Type.LONG);
        }
        return types.equals(Set.of(Schema.Type.FLOAT, Schema.Type.DOUBLE)) ? Schema.create(Schema.Type.DOUBLE) : null;
    }

    static boolean inMillis(Schema schema) {
        return logicalName(schema).endsWith("timestamp-millis");
    }

    static GyreException incompatible(String reason) {
        return new GyreException("AVRO_INCOMPATIBLE_SCHEMA", reason);
    }

    private DataType typeOf(Schema schema) {
        if (++values > MOST_VALUES) {
            throw incompatible(
                    "The Avro schema has more than %d values when its records are spelled out.".formatted(MOST_VALUES));
        }
        return switch (schema.getType()) {
            case NULL -> DataType.VOID;
            case BOOLEAN -> DataType.BOOLEAN;
            case INT -> logicalName(schema).equals("date") ? DataType.DATE : noted(schema, DataType.INT);
            case LONG ->
                switch (logicalName(schema)) {
                    case "timestamp-millis", "timestamp-micros" -> DataType.TIMESTAMP;
                    case "local-timestamp-millis", "local-timestamp-micros" -> DataType.TIMESTAMP_NTZ;
                    default -> noted(schema, DataType.BIGINT);
                };
            case FLOAT -> DataType.FLOAT;
            case DOUBLE -> DataType.DOUBLE;
            case STRING, ENUM -> DataType.STRING;
            case BYTES, FIXED ->
                schema.getLogicalType() instanceof LogicalTypes.Decimal decimal
                        ? new DecimalType(decimal.getPrecision(), decimal.getScale())
                        : DataType.BINARY;
            case ARRAY -> new ArrayType(typeOf(schema.getElementType()));
            case MAP -> new MapType(DataType.STRING, typeOf(schema.getValueType()));
            case RECORD -> structOf(schema);
            case UNION -> unionOf(members(schema));
        };
    }

    private static String logicalName(Schema schema) {
        LogicalType logical = schema.getLogicalType();
        return logical == null ? "" : logical.getName();
    }

    private static DataType noted(Schema schema, DataType plain) {
        String note = schema.getProp(SPARK_TYPE);
        DataType type = note == null ? plain : DataType.fromDDL(note);
        return Layout.of(type) == Layout.of(plain) ? type : plain;
    }

    private DataType structOf(Schema record) {
        if (!enclosing.add(record.getFullName())) {
            throw incompatible(
                    "The Avro record %s contains itself, which no SQL type can.".formatted(record.getFullName()));
        }
        List<StructField> fields = record.getFields().stream()
                .map(field -> new StructField(
                        field.name(), typeOf(field.schema()), field.schema().isNullable()))
                .toList();
        enclosing.remove(record.getFullName());
        return new StructType(fields);
    }

    private DataType unionOf(List<Schema> members) {
        Schema widest = widest(members);
        return widest != null
                ? typeOf(widest)
                : new StructType(IntStream.range(0, members.size())
                        .mapToObj(i -> new StructField("member" + i, typeOf(members.get(i))))
                        .toList());
    }

    public static Schema toAvro(DataType type, boolean nullable) {
        return toAvro(type, nullable, "topLevelRecord", "");
    }

    /** The name and namespace are those of a record or a decimal at the top. */
    public static Schema toAvro(DataType type, boolean nullable, String name, String namespace) {
        try {
            Schema schema = notNull(type, name, namespace);
            return nullable && type != DataType.VOID
                    ? Schema.createUnion(schema, Schema.create(Schema.Type.NULL))
                    : schema;
        } catch (AvroRuntimeException e) {
            throw incompatible("Avro cannot hold %s. %s. Rename the field.".formatted(type.sql(), e.getMessage()));
        }
    }

    private static Schema notNull(DataType type, String name, String namespace) {
        String inside = namespace.isEmpty() ? name : namespace + "." + name;
        if (type instanceof StructType struct) {
            return Schema.createRecord(
                    name,
                    null,
                    namespace,
                    false,
                    struct.fields().stream()
                            .map(field -> new Schema.Field(
                                    field.name(), toAvro(field.dataType(), field.nullable(), field.name(), inside)))
                            .toList());
        }
        if (type instanceof ArrayType array) {
            return Schema.createArray(toAvro(array.elementType(), true, name, namespace));
        }
        if (type instanceof MapType map) {
            if (map.keyType() != DataType.STRING) {
                throw incompatible("The keys of an Avro map are strings, so it cannot hold %s.".formatted(type.sql()));
            }
            return Schema.createMap(toAvro(map.valueType(), true, name, namespace));
        }
        if (type instanceof DecimalType decimal) {
            int bytes = BigInteger.TEN.pow(decimal.precision()).bitLength() / Byte.SIZE + 1;
            return LogicalTypes.decimal(decimal.precision(), decimal.scale())
                    .addToSchema(Schema.createFixed("fixed", null, inside, bytes));
        }
        if (type instanceof AtomicType atomic) {
            return atomic(atomic);
        }
        Schema interval = Schema.create(Layout.of(type) == Layout.INT ? Schema.Type.INT : Schema.Type.LONG);
        interval.addProp(SPARK_TYPE, type.sql().toLowerCase(Locale.ROOT));
        return interval;
    }

    private static Schema atomic(AtomicType type) {
        return switch (type) {
            case VOID -> Schema.create(Schema.Type.NULL);
            case BOOLEAN -> Schema.create(Schema.Type.BOOLEAN);
            case TINYINT, SMALLINT, INT -> Schema.create(Schema.Type.INT);
            case BIGINT -> Schema.create(Schema.Type.LONG);
            case FLOAT -> Schema.create(Schema.Type.FLOAT);
            case DOUBLE -> Schema.create(Schema.Type.DOUBLE);
            case STRING -> Schema.create(Schema.Type.STRING);
            case BINARY -> Schema.create(Schema.Type.BYTES);
            case DATE -> LogicalTypes.date().addToSchema(Schema.create(Schema.Type.INT));
            case TIMESTAMP -> LogicalTypes.timestampMicros().addToSchema(Schema.create(Schema.Type.LONG));
            case TIMESTAMP_NTZ -> LogicalTypes.localTimestampMicros().addToSchema(Schema.create(Schema.Type.LONG));
        };
    }
}
