package dev.gyre.operators.internal.function;

import dev.gyre.api.AtomicType;
import dev.gyre.api.DataType;
import dev.gyre.api.DayTimeIntervalType;
import dev.gyre.api.DecimalType;
import dev.gyre.api.GyreException;
import dev.gyre.api.MapType;
import dev.gyre.api.StructType;
import dev.gyre.api.YearMonthIntervalType;
import dev.gyre.operators.internal.expression.Cast;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Literal;
import dev.gyre.operators.internal.expression.Types;
import dev.gyre.operators.internal.row.Values;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Spark's ANSI rules for which casts are allowed, which happen unasked, and where two types meet. */
public final class Coercion {
    private Coercion() {}

    /** {@code CAST(input AS type)}, or the refusal of it. */
    public static Expression cast(Expression input, DataType type) {
        return checked(new Cast(input, type, Cast.Mode.EXPLICIT));
    }

    /** {@code TRY_CAST(input AS type)}, or the refusal of it. */
    public static Expression tryCast(Expression input, DataType type) {
        return checked(new Cast(input, type, Cast.Mode.TRY));
    }

    /** The input as a type that the rules have chosen for it. Nulls and widened whole numbers stay literals. */
    public static Expression implicitCast(Expression input, DataType type) {
        if (input.type().equals(type)) {
            return input;
        }
        if (input instanceof Literal literal) {
            Object value = literal.value();
            if (value == null) {
                return new Literal(null, type);
            }
            if (Types.isIntegral(literal.type())
                    && Types.isIntegral(type)
                    && Types.alwaysConverts(literal.type(), type)) {
                return new Literal(Values.fromSlot(Values.toSlot(value, type), type), type);
            }
        }
        return checked(new Cast(input, type, Cast.Mode.IMPLICIT));
    }

    public static List<Expression> implicitCasts(List<Expression> inputs, DataType type) {
        return inputs.stream().map(input -> implicitCast(input, type)).toList();
    }

    private static Expression checked(Cast cast) {
        DataType from = cast.input().type();
        DataType to = cast.type();
        if (canCast(from, to) && (cast.mode() != Cast.Mode.TRY || keysAlwaysConvert(from, to))) {
            return cast;
        }
        String cure = Types.isNumeric(from) && to == DataType.DATE
                ? " Use date_from_unix_date."
                : from == DataType.DATE && Types.isNumeric(to) ? " Use unix_date." : "";
        String kind =
                !cure.isEmpty() ? "FUNC" : cast.mode() != Cast.Mode.TRY && onlyWithoutAnsi(from, to) ? "CONF" : "";
        throw new GyreException(
                kind.isEmpty()
                        ? "DATATYPE_MISMATCH.CAST_WITHOUT_SUGGESTION"
                        : "DATATYPE_MISMATCH.CAST_WITH_" + kind + "_SUGGESTION",
                "Cannot resolve %s: %s cannot be cast to %s.%s".formatted(cast.fullSql(), from.sql(), to.sql(), cure));
    }

    /** A key that fails to convert cannot become null. */
    private static boolean keysAlwaysConvert(DataType from, DataType to) {
        if (from instanceof MapType source
                && to instanceof MapType target
                && !Types.alwaysConverts(source.keyType(), target.keyType())) {
            return false;
        }
        return !Types.sameShape(from, to) || Types.allParts(from, to, Coercion::keysAlwaysConvert);
    }

    private static boolean onlyWithoutAnsi(DataType from, DataType to) {
        return (Types.isIntegral(from) && to == DataType.BINARY)
                || (from == DataType.BOOLEAN && to == DataType.TIMESTAMP)
                || ((from == DataType.DATE || from == DataType.TIMESTAMP) && to == DataType.BOOLEAN);
    }

    /** Whether {@code CAST} is allowed. */
    public static boolean canCast(DataType from, DataType to) {
        if (from.equals(to) || from == DataType.VOID || to == DataType.STRING) {
            return true;
        }
        if (from == DataType.STRING) {
            return !Types.isNested(to) && to != DataType.VOID;
        }
        if (Types.isNumeric(from)) {
            return Types.isNumeric(to)
                    || to == DataType.BOOLEAN
                    || to == DataType.TIMESTAMP
                    || (Types.isExact(from) && Types.isInterval(to));
        }
        if (Types.isDatetime(from)) {
            return Types.isDatetime(to) || (from == DataType.TIMESTAMP && Types.isNumeric(to));
        }
        if (Types.isInterval(from)) {
            return from.getClass() == to.getClass() || Types.isExact(to);
        }
        return from == DataType.BOOLEAN ? Types.isNumeric(to) : Types.allParts(from, to, Coercion::canCast);
    }

    /** Whether a value may be stored in a column of the other type without a {@code CAST}. */
    public static boolean canAssign(DataType from, DataType to) {
        return from.equals(to)
                || from == DataType.VOID
                || (Types.isNumeric(from) && Types.isNumeric(to))
                || (Types.isDatetime(from) && Types.isDatetime(to))
                || (Types.isInterval(from) && from.getClass() == to.getClass())
                || (to == DataType.STRING && !Types.isNested(from))
                || Types.allParts(from, to, Coercion::canAssign);
    }

    /** Whether a function that takes {@code to} accepts an argument of {@code from}. */
    public static boolean canCastImplicitly(DataType from, DataType to) {
        return canAssign(from, to) || (from == DataType.STRING && canCast(from, to));
    }

    /** The least common type, as for {@code UNION}, {@code CASE} and {@code IN}, or null if there is none. */
    public static @Nullable DataType commonType(List<DataType> types) {
        DataType common = DataType.VOID;
        for (int i = 0; i < types.size() && common != null; i++) {
            common = commonType(common, types.get(i));
        }
        return common;
    }

    public static @Nullable DataType commonType(DataType first, DataType second) {
        return meet(first, second, true);
    }

    /** The same, but a string meets only a string. */
    public static @Nullable DataType commonTypeWithoutStrings(DataType first, DataType second) {
        return meet(first, second, false);
    }

    private static @Nullable DataType meet(DataType first, DataType second, boolean promoteStrings) {
        if (first.equals(second) || second == DataType.VOID) {
            return first;
        }
        if (first == DataType.VOID) {
            return second;
        }
        if (first == DataType.STRING || second == DataType.STRING) {
            return promoteStrings ? meetString(first == DataType.STRING ? second : first) : null;
        }
        if (Types.isNumeric(first) && Types.isNumeric(second)) {
            return meetNumbers(first, second);
        }
        if (Types.isDatetime(first) && Types.isDatetime(second)) {
            return first == DataType.TIMESTAMP || second == DataType.TIMESTAMP
                    ? DataType.TIMESTAMP
                    : DataType.TIMESTAMP_NTZ;
        }
        if (first instanceof DayTimeIntervalType a && second instanceof DayTimeIntervalType b) {
            return new DayTimeIntervalType(
                    Collections.min(List.of(a.start(), b.start())), Collections.max(List.of(a.end(), b.end())));
        }
        if (first instanceof YearMonthIntervalType && second instanceof YearMonthIntervalType) {
            return YearMonthIntervalType.YEAR_TO_MONTH;
        }
        return Types.sameShape(first, second) ? meetParts(first, second, promoteStrings) : null;
    }

    private static @Nullable DataType meetString(DataType other) {
        if (Types.isNumeric(other)) {
            return Types.isIntegral(other) ? DataType.BIGINT : DataType.DOUBLE;
        }
        return other instanceof AtomicType ? other : null;
    }

    private static DataType meetNumbers(DataType first, DataType second) {
        if (Types.isFloatingPoint(first) || Types.isFloatingPoint(second)) {
            return DataType.DOUBLE;
        }
        if (Types.isIntegral(first) && Types.isIntegral(second)) {
            return Types.alwaysConverts(first, second) ? second : first;
        }
        DecimalType a = Types.asDecimal(first);
        DecimalType b = Types.asDecimal(second);
        int wholeDigits = Math.max(a.precision() - a.scale(), b.precision() - b.scale());
        int scale = Math.min(Math.max(a.scale(), b.scale()), DecimalType.MAX_PRECISION - wholeDigits);
        return new DecimalType(wholeDigits + scale, scale);
    }

    private static @Nullable DataType meetParts(DataType first, DataType second, boolean promoteStrings) {
        List<DataType> left = Types.parts(first);
        List<DataType> right = Types.parts(second);
        List<DataType> common = new ArrayList<>();
        for (int i = 0; i < left.size(); i++) {
            DataType part = meet(left.get(i), right.get(i), promoteStrings);
            boolean namesDiffer = first instanceof StructType a
                    && !a.field(i)
                            .name()
                            .equalsIgnoreCase(((StructType) second).field(i).name());
            if (part == null || namesDiffer) {
                return null;
            }
            common.add(part);
        }
        DataType met = Types.withParts(first, common);
        return keysAlwaysConvert(first, met) && keysAlwaysConvert(second, met) ? met : null;
    }
}
