package dev.gyre.io.parquet.internal;

import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.BINARY;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.BOOLEAN;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.DOUBLE;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.FIXED_LEN_BYTE_ARRAY;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.FLOAT;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT32;
import static org.apache.parquet.schema.PrimitiveType.PrimitiveTypeName.INT64;

import dev.gyre.api.ArrayType;
import dev.gyre.api.AtomicType;
import dev.gyre.api.DataType;
import dev.gyre.api.DayTimeIntervalType;
import dev.gyre.api.DecimalType;
import dev.gyre.api.GyreException;
import dev.gyre.api.MapType;
import dev.gyre.api.StructField;
import dev.gyre.api.StructType;
import dev.gyre.operators.internal.row.Layout;
import java.math.BigInteger;
import java.util.List;
import org.apache.parquet.schema.GroupType;
import org.apache.parquet.schema.LogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DateLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.DecimalLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.EnumLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.IntLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.JsonLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.ListLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.MapKeyValueTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.MapLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.StringLogicalTypeAnnotation;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimeUnit;
import org.apache.parquet.schema.LogicalTypeAnnotation.TimestampLogicalTypeAnnotation;
import org.apache.parquet.schema.MessageType;
import org.apache.parquet.schema.PrimitiveType;
import org.apache.parquet.schema.Type;
import org.apache.parquet.schema.Type.Repetition;
import org.apache.parquet.schema.Types;

/** Parquet's types and Gyre's, paired as Spark pairs them. */
final class ParquetTypes {
    static final int MAX_INT_DIGITS = 9;

    private static final DecimalType UNSIGNED_LONG = new DecimalType(20, 0);

    private ParquetTypes() {}

    static MessageType message(StructType schema) {
        return new MessageType("spark_schema", fields(schema));
    }

    /** The fewest bytes that hold so many digits and a sign. */
    static int decimalBytes(int precision) {
        return BigInteger.TEN.pow(precision).bitLength() / Byte.SIZE + 1;
    }

    private static List<Type> fields(StructType struct) {
        return struct.fields().stream()
                .map(field -> parquet(field.name(), field.dataType(), Repetition.OPTIONAL))
                .toList();
    }

    private static Type parquet(String name, DataType type, Repetition repetition) {
        if (type instanceof StructType struct) {
            return new GroupType(repetition, name, fields(struct));
        } else if (type instanceof ArrayType array) {
            return Types.buildGroup(repetition)
                    .as(LogicalTypeAnnotation.listType())
                    .addField(new GroupType(
                            Repetition.REPEATED, "list", parquet("element", array.elementType(), Repetition.OPTIONAL)))
                    .named(name);
        } else if (type instanceof MapType map) {
            return Types.buildGroup(repetition)
                    .as(LogicalTypeAnnotation.mapType())
                    .addField(new GroupType(
                            Repetition.REPEATED,
                            "key_value",
                            parquet("key", map.keyType(), Repetition.REQUIRED),
                            parquet("value", map.valueType(), Repetition.OPTIONAL)))
                    .named(name);
        }
        return primitive(type, repetition).named(name);
    }

    private static Types.PrimitiveBuilder<PrimitiveType> primitive(DataType type, Repetition repetition) {
        if (type instanceof DecimalType decimal) {
            int digits = decimal.precision();
            return (digits > Layout.MAX_LONG_DIGITS
                            ? Types.primitive(FIXED_LEN_BYTE_ARRAY, repetition).length(decimalBytes(digits))
                            : Types.primitive(digits > MAX_INT_DIGITS ? INT64 : INT32, repetition))
                    .as(LogicalTypeAnnotation.decimalType(decimal.scale(), digits));
        }
        if (!(type instanceof AtomicType atomic)) {
            return Types.primitive(type instanceof DayTimeIntervalType ? INT64 : INT32, repetition);
        }
        return switch (atomic) {
            case VOID, BOOLEAN -> Types.primitive(BOOLEAN, repetition);
            case TINYINT -> Types.primitive(INT32, repetition).as(LogicalTypeAnnotation.intType(Byte.SIZE, true));
            case SMALLINT -> Types.primitive(INT32, repetition).as(LogicalTypeAnnotation.intType(Short.SIZE, true));
            case INT -> Types.primitive(INT32, repetition);
            case BIGINT -> Types.primitive(INT64, repetition);
            case FLOAT -> Types.primitive(FLOAT, repetition);
            case DOUBLE -> Types.primitive(DOUBLE, repetition);
            case STRING -> Types.primitive(BINARY, repetition).as(LogicalTypeAnnotation.stringType());
            case BINARY -> Types.primitive(BINARY, repetition);
            case DATE -> Types.primitive(INT32, repetition).as(LogicalTypeAnnotation.dateType());
            case TIMESTAMP, TIMESTAMP_NTZ ->
                Types.primitive(INT64, repetition)
                        .as(LogicalTypeAnnotation.timestampType(atomic == AtomicType.TIMESTAMP, TimeUnit.MICROS));
        };
    }

    static StructType struct(GroupType group) {
        return new StructType(group.getFields().stream()
                .map(field -> new StructField(field.getName(), fieldType(field)))
                .toList());
    }

    /** A repeated field outside any list is a list itself. */
    static DataType fieldType(Type field) {
        return field.isRepetition(Repetition.REPEATED) ? new ArrayType(valueType(field)) : valueType(field);
    }

    static DataType valueType(Type field) {
        if (field.isPrimitive()) {
            return primitiveType(field.asPrimitiveType());
        }
        GroupType group = field.asGroupType();
        if (isList(group)) {
            Type repeated = group.getType(0);
            return new ArrayType(
                    wrapsElement(group) ? fieldType(repeated.asGroupType().getType(0)) : valueType(repeated));
        } else if (isMap(group)) {
            GroupType entry = group.getType(0).asGroupType();
            return new MapType(fieldType(entry.getType(0)), fieldType(entry.getType(1)));
        }
        return struct(group);
    }

    static boolean isList(GroupType group) {
        return group.getLogicalTypeAnnotation() instanceof ListLogicalTypeAnnotation && holdsOneRepeated(group);
    }

    static boolean isMap(GroupType group) {
        LogicalTypeAnnotation annotation = group.getLogicalTypeAnnotation();
        return (annotation instanceof MapLogicalTypeAnnotation || annotation instanceof MapKeyValueTypeAnnotation)
                && holdsOneRepeated(group)
                && group.getType(0) instanceof GroupType entry
                && entry.getFieldCount() == 2;
    }

    private static boolean holdsOneRepeated(GroupType group) {
        return group.getFieldCount() == 1 && group.getType(0).isRepetition(Repetition.REPEATED);
    }

    /** Whether a list has the standard three levels. In older ones, the repeated field is the element itself. */
    static boolean wrapsElement(GroupType list) {
        return list.getType(0) instanceof GroupType repeated
                && repeated.getFieldCount() == 1
                && !repeated.getType(0).isRepetition(Repetition.REPEATED)
                && !repeated.getName().equals("array")
                && !repeated.getName().equals(list.getName() + "_tuple");
    }

    private static DataType primitiveType(PrimitiveType field) {
        LogicalTypeAnnotation annotation = field.getLogicalTypeAnnotation();
        if (annotation instanceof DecimalLogicalTypeAnnotation decimal) {
            return new DecimalType(decimal.getPrecision(), decimal.getScale());
        } else if (annotation instanceof IntLogicalTypeAnnotation integer) {
            return switch (integer.getBitWidth() * (integer.isSigned() ? 1 : 2)) {
                case Byte.SIZE -> DataType.TINYINT;
                case Short.SIZE -> DataType.SMALLINT;
                case Integer.SIZE -> DataType.INT;
                case Long.SIZE -> DataType.BIGINT;
                default -> UNSIGNED_LONG;
            };
        } else if (annotation instanceof TimestampLogicalTypeAnnotation timestamp) {
            return timestamp.isAdjustedToUTC() ? DataType.TIMESTAMP : DataType.TIMESTAMP_NTZ;
        } else if (annotation instanceof DateLogicalTypeAnnotation) {
            return DataType.DATE;
        } else if (annotation instanceof StringLogicalTypeAnnotation
                || annotation instanceof EnumLogicalTypeAnnotation
                || annotation instanceof JsonLogicalTypeAnnotation) {
            return DataType.STRING;
        } else if (annotation instanceof LogicalTypeAnnotation.UnknownLogicalTypeAnnotation) {
            return DataType.VOID;
        } else if (annotation instanceof LogicalTypeAnnotation.TimeLogicalTypeAnnotation) {
            throw new GyreException(
                    "PARQUET_TYPE_NOT_SUPPORTED",
                    "Gyre has no type for the Parquet column '%s'. Declare a schema without it.".formatted(field));
        }
        return switch (field.getPrimitiveTypeName()) {
            case BOOLEAN -> DataType.BOOLEAN;
            case INT32 -> DataType.INT;
            case INT64 -> DataType.BIGINT;
            case INT96 -> DataType.TIMESTAMP;
            case FLOAT -> DataType.FLOAT;
            case DOUBLE -> DataType.DOUBLE;
            case BINARY, FIXED_LEN_BYTE_ARRAY -> DataType.BINARY;
        };
    }
}
