package dev.gyre.engine.internal.runtime.rehearsal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gyre.Sender;
import dev.gyre.api.ArrayType;
import dev.gyre.api.AtomicType;
import dev.gyre.api.DataType;
import dev.gyre.api.DayTimeIntervalType;
import dev.gyre.api.DecimalType;
import dev.gyre.api.MapType;
import dev.gyre.api.StructField;
import dev.gyre.api.StructType;
import dev.gyre.engine.internal.plan.LocalRelation;
import dev.gyre.engine.internal.plan.Relation;
import dev.gyre.operators.internal.expression.Literal;
import dev.gyre.operators.internal.row.RowView;
import dev.gyre.operators.internal.row.Values;
import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Period;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Values that take a query down its usual paths. Each type has a few thousand, the same in streams and tables, so that
 * keys repeat and joins match. Some are the query's own constants, so that rows pass its filters.
 */
public final class MadeUpValues {
    private static final int DISTINCT = 4096;
    private static final Instant START = Instant.parse("2001-01-01T00:00:00Z");

    private final SplittableRandom random = new SplittableRandom(1);
    private final Map<DataType, List<Object>> constants = new HashMap<>();

    public MadeUpValues(List<Literal> literals) {
        for (Literal literal : literals) {
            if (literal.value() != null) {
                constants
                        .computeIfAbsent(literal.type(), _ignored -> new ArrayList<>())
                        .add(literal.value());
            }
        }
    }

    /** A static table with a row for each value. */
    public Relation table(StructType schema) {
        return LocalRelation.of(
                schema,
                IntStream.range(0, DISTINCT)
                        .mapToObj(number -> fields(schema, number))
                        .toList());
    }

    /** Sets every column of a row whose event time is about so long after the first row's. */
    public void fill(Sender sender, StructType schema, long elapsedMillis) {
        for (int column = 0; column < schema.size(); column++) {
            StructField field = schema.field(column);
            if (field.nullable() && random.nextInt(256) == 0) {
                sender.setNull(column);
            } else if (field.dataType() == DataType.TIMESTAMP) {
                long lagMillis = random.nextInt(64) == 0 ? random.nextLong(1 + elapsedMillis / 16) : 0;
                setTime(sender, column, START.toEpochMilli() + elapsedMillis - lagMillis);
            } else {
                set(sender, column, any(field.dataType()));
            }
        }
    }

    private void setTime(Sender sender, int column, long millis) {
        switch (random.nextInt(3)) {
            case 0 -> sender.setEpochMillis(column, millis);
            case 1 -> sender.setEpochMicros(column, TimeUnit.MILLISECONDS.toMicros(millis));
            default -> sender.setInstant(column, Instant.ofEpochMilli(millis));
        }
    }

    /** Uses the setters that a program would. */
    private static void set(Sender sender, int column, @Nullable Object value) {
        if (value instanceof Long number) {
            sender.setLong(column, number);
        } else if (value instanceof Integer number) {
            sender.setInt(column, number);
        } else if (value instanceof Double number) {
            sender.setDouble(column, number);
        } else if (value instanceof String text) {
            sender.setString(column, text);
        } else {
            sender.set(column, value);
        }
    }

    /** Small numbers are the commonest, so that some keys have many rows and many keys have few. */
    private @Nullable Object any(DataType type) {
        List<Object> known = constants.get(type);
        return known != null && random.nextInt(4) == 0
                ? known.get(random.nextInt(known.size()))
                : value(type, random.nextInt(1 + random.nextInt(DISTINCT)));
    }

    private static List<@Nullable Object> fields(StructType schema, int number) {
        return schema.fields().stream()
                .<@Nullable Object>map(field -> value(field.dataType(), number))
                .toList();
    }

    private static @Nullable Object value(DataType type, int number) {
        if (type instanceof AtomicType atomic) {
            return atom(atomic, number);
        }
        if (type instanceof DecimalType decimal) {
            return BigDecimal.valueOf(decimal.precision() > 3 ? number : number % 10, decimal.scale());
        }
        if (type instanceof ArrayType array) {
            return Arrays.asList(value(array.elementType(), number), value(array.elementType(), number / 2));
        }
        if (type instanceof MapType map) {
            return Collections.singletonMap(value(map.keyType(), number), value(map.valueType(), number));
        }
        if (type instanceof StructType struct) {
            return new RowView(struct, Values.row(struct, fields(struct, number)));
        }
        return type instanceof DayTimeIntervalType ? Duration.ofDays(number) : Period.ofYears(number);
    }

    private static @Nullable Object atom(AtomicType type, int number) {
        return switch (type) {
            case VOID -> null;
            case BOOLEAN -> number % 2 == 0;
            case TINYINT -> (byte) number;
            case SMALLINT -> (short) number;
            case INT -> number;
            case BIGINT -> (long) number;
            case FLOAT -> number + 0.5F;
            case DOUBLE -> number + 0.5;
            case STRING -> Integer.toString(number);
            case BINARY -> Integer.toString(number).getBytes(UTF_8);
            case DATE -> LocalDate.ofInstant(START, ZoneOffset.UTC).plusDays(number);
            case TIMESTAMP -> START.plusSeconds(number);
            case TIMESTAMP_NTZ -> LocalDateTime.ofInstant(START.plusSeconds(number), ZoneOffset.UTC);
        };
    }
}
