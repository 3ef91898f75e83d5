package dev.gyre.operators.internal.row;

import dev.gyre.api.ArrayType;
import dev.gyre.api.DataType;
import dev.gyre.api.DayTimeIntervalType;
import dev.gyre.api.DecimalType;
import dev.gyre.api.GyreException;
import dev.gyre.api.MapType;
import dev.gyre.api.StructField;
import dev.gyre.api.StructType;
import dev.gyre.api.YearMonthIntervalType;
import java.lang.invoke.MethodType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.sql.Timestamp;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Period;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;

/** The SQL type that holds values of a Java type. {@link Records#convert} gives such values back. */
public final class JavaTypes {
    private static final Map<Class<?>, DataType> PLAIN = Map.ofEntries(
            Map.entry(Boolean.class, DataType.BOOLEAN),
            Map.entry(Byte.class, DataType.TINYINT),
            Map.entry(Short.class, DataType.SMALLINT),
            Map.entry(Integer.class, DataType.INT),
            Map.entry(Long.class, DataType.BIGINT),
            Map.entry(Float.class, DataType.FLOAT),
            Map.entry(Double.class, DataType.DOUBLE),
            Map.entry(String.class, DataType.STRING),
            Map.entry(UUID.class, DataType.STRING),
            Map.entry(byte[].class, DataType.BINARY),
            Map.entry(BigDecimal.class, new DecimalType(DecimalType.MAX_PRECISION, 18)),
            Map.entry(LocalDate.class, DataType.DATE),
            Map.entry(java.sql.Date.class, DataType.DATE),
            Map.entry(Timestamp.class, DataType.TIMESTAMP),
            Map.entry(Instant.class, DataType.TIMESTAMP),
            Map.entry(LocalDateTime.class, DataType.TIMESTAMP_NTZ),
            Map.entry(Duration.class, DayTimeIntervalType.DAY_TO_SECOND),
            Map.entry(Period.class, YearMonthIntervalType.YEAR_TO_MONTH));

    private JavaTypes() {}

    /** A record is a struct, an enum a string, and lists and maps must name their elements' types. */
    public static DataType of(Type type) {
        return of(type, new HashSet<>());
    }

    private static DataType of(Type type, Set<Class<?>> enclosing) {
        if (type instanceof ParameterizedType generic) {
            Type[] parts = generic.getActualTypeArguments();
            if (generic.getRawType() == List.class) {
                return new ArrayType(of(parts[0], enclosing));
            }
            if (generic.getRawType() == Map.class) {
                return new MapType(of(parts[0], enclosing), of(parts[1], enclosing));
            }
        }
        if (type instanceof Class<?> named) {
            DataType plain = named.isEnum()
                    ? DataType.STRING
                    : PLAIN.get(MethodType.methodType(named).wrap().returnType());
            if (plain != null) {
                return plain;
            }
            if (named.isRecord()) {
                return struct(named, enclosing);
            }
        }
        throw new GyreException(
                "ENCODER_NOT_FOUND",
                "No SQL type holds a %s. Use a number, string, time, enum or record. A record may hold lists and maps of these."
                        .formatted(type.getTypeName()));
    }

    private static StructType struct(Class<?> record, Set<Class<?>> enclosing) {
        if (!enclosing.add(record)) {
            throw new GyreException(
                    "ENCODER_NOT_FOUND",
                    "No SQL type holds a %s, because it contains itself.".formatted(record.getName()));
        }
        List<StructField> fields = Stream.of(record.getRecordComponents())
                .map(part -> new StructField(
                        part.getName(),
                        of(part.getGenericType(), enclosing),
                        !part.getType().isPrimitive()))
                .toList();
        enclosing.remove(record);
        return new StructType(fields);
    }
}
