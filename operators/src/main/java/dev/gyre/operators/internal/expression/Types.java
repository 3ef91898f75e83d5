package dev.gyre.operators.internal.expression;

import dev.gyre.api.ArrayType;
import dev.gyre.api.DataType;
import dev.gyre.api.DayTimeIntervalType;
import dev.gyre.api.DecimalType;
import dev.gyre.api.MapType;
import dev.gyre.api.StructField;
import dev.gyre.api.StructType;
import dev.gyre.api.YearMonthIntervalType;
import java.util.List;
import java.util.Locale;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Questions about types. */
public final class Types {
    private static final List<DataType> INTEGRAL =
            List.of(DataType.TINYINT, DataType.SMALLINT, DataType.INT, DataType.BIGINT);
    private static final List<DecimalType> INTEGRAL_AS_DECIMAL =
            List.of(new DecimalType(3, 0), new DecimalType(5, 0), new DecimalType(10, 0), new DecimalType(20, 0));

    private Types() {}

    public static boolean isIntegral(DataType type) {
        return INTEGRAL.contains(type);
    }

    public static boolean isFloatingPoint(DataType type) {
        return type == DataType.FLOAT || type == DataType.DOUBLE;
    }

    /** An integer or a decimal. */
    public static boolean isExact(DataType type) {
        return isIntegral(type) || type instanceof DecimalType;
    }

    public static boolean isNumeric(DataType type) {
        return isExact(type) || isFloatingPoint(type);
    }

    public static boolean isTimestamp(DataType type) {
        return type == DataType.TIMESTAMP || type == DataType.TIMESTAMP_NTZ;
    }

    public static boolean isDatetime(DataType type) {
        return type == DataType.DATE || isTimestamp(type);
    }

    public static boolean isInterval(DataType type) {
        return type instanceof DayTimeIntervalType || type instanceof YearMonthIntervalType;
    }

    public static boolean isNested(DataType type) {
        return type instanceof ArrayType || type instanceof MapType || type instanceof StructType;
    }

    /** Whether values can be compared, sorted and grouped: all but maps can. */
    public static boolean isOrderable(DataType type) {
        return !contains(type, part -> part instanceof MapType);
    }

    /** Whether the type, or one nested in it, passes the test. */
    public static boolean contains(DataType type, Predicate<DataType> test) {
        return test.test(type) || parts(type).stream().anyMatch(part -> contains(part, test));
    }

    /** The types directly inside an array, a map or a struct. */
    public static List<DataType> parts(DataType type) {
        if (type instanceof ArrayType array) {
            return List.of(array.elementType());
        }
        if (type instanceof MapType map) {
            return List.of(map.keyType(), map.valueType());
        }
        return type instanceof StructType struct
                ? struct.fields().stream().map(StructField::dataType).toList()
                : List.of();
    }

    /** A nested type with other {@link #parts}. */
    public static DataType withParts(DataType type, List<DataType> parts) {
        if (type instanceof StructType struct) {
            return new StructType(IntStream.range(0, parts.size())
                    .mapToObj(i -> new StructField(struct.field(i).name(), parts.get(i)))
                    .toList());
        }
        return type instanceof MapType ? new MapType(parts.get(0), parts.get(1)) : new ArrayType(parts.get(0));
    }

    /** Whether both are arrays, both maps, or both structs of one size. */
    public static boolean sameShape(DataType first, DataType second) {
        return isNested(first)
                && first.getClass() == second.getClass()
                && parts(first).size() == parts(second).size();
    }

    /** Whether the types have one shape, and each pair of their parts passes the test. */
    public static boolean allParts(DataType first, DataType second, BiPredicate<DataType, DataType> test) {
        List<DataType> left = parts(first);
        List<DataType> right = parts(second);
        return sameShape(first, second)
                && IntStream.range(0, left.size()).allMatch(i -> test.test(left.get(i), right.get(i)));
    }

    /** Whether the types differ at most in the names of fields. */
    public static boolean sameStructure(DataType first, DataType second) {
        return first.equals(second) || allParts(first, second, Types::sameStructure);
    }

    /** The decimal that holds every value of an integer or decimal type. */
    public static DecimalType asDecimal(DataType exact) {
        return exact instanceof DecimalType decimal ? decimal : INTEGRAL_AS_DECIMAL.get(INTEGRAL.indexOf(exact));
    }

    /** The type with all the units in each interval, at any depth. */
    public static DataType withFullIntervals(DataType type) {
        if (isInterval(type)) {
            return type instanceof DayTimeIntervalType
                    ? DayTimeIntervalType.DAY_TO_SECOND
                    : YearMonthIntervalType.YEAR_TO_MONTH;
        }
        return isNested(type)
                ? withParts(
                        type, parts(type).stream().map(Types::withFullIntervals).toList())
                : type;
    }

    /** The name that {@code typeof} gives, such as {@code struct<id:bigint>}. */
    public static String shortName(DataType type) {
        if (type instanceof StructType struct) {
            return struct.fields().stream()
                    .map(field -> field.name() + ":" + shortName(field.dataType()))
                    .collect(Collectors.joining(",", "struct<", ">"));
        }
        if (isNested(type)) {
            return parts(type).stream()
                    .map(Types::shortName)
                    .collect(Collectors.joining(",", type instanceof MapType ? "map<" : "array<", ">"));
        }
        return type.sql().toLowerCase(Locale.ROOT);
    }

    /** Whether a cast between these types succeeds for every value. */
    public static boolean alwaysConverts(DataType from, DataType to) {
        if (from.equals(to) || from == DataType.VOID || to == DataType.STRING || to == DataType.BINARY) {
            return true;
        }
        if (isIntegral(from) && isIntegral(to)) {
            return INTEGRAL.indexOf(from) <= INTEGRAL.indexOf(to);
        }
        if (isExact(from) && to instanceof DecimalType target) {
            DecimalType source = asDecimal(from);
            return target.scale() >= source.scale()
                    && target.precision() - target.scale() >= source.precision() - source.scale();
        }
        if (isNumeric(from)) {
            return isFloatingPoint(to) || to == DataType.BOOLEAN;
        }
        if (from == DataType.BOOLEAN) {
            return isIntegral(to) || isFloatingPoint(to);
        }
        if (from == DataType.TIMESTAMP) {
            return to == DataType.DATE || to == DataType.BIGINT || isFloatingPoint(to);
        }
        return isInterval(from) ? from.getClass() == to.getClass() : allParts(from, to, Types::alwaysConverts);
    }
}
