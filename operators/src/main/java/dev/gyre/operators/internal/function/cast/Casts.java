package dev.gyre.operators.internal.function.cast;

import dev.gyre.api.ArrayType;
import dev.gyre.api.DataType;
import dev.gyre.api.DayTimeIntervalType;
import dev.gyre.api.DecimalType;
import dev.gyre.api.MapType;
import dev.gyre.api.StructType;
import dev.gyre.api.YearMonthIntervalType;
import dev.gyre.operators.internal.expression.Case;
import dev.gyre.operators.internal.expression.Cast;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Field;
import dev.gyre.operators.internal.expression.IsNull;
import dev.gyre.operators.internal.expression.Lambda;
import dev.gyre.operators.internal.expression.Let;
import dev.gyre.operators.internal.expression.Literal;
import dev.gyre.operators.internal.expression.Struct;
import dev.gyre.operators.internal.expression.Types;
import dev.gyre.operators.internal.expression.Variable;
import dev.gyre.operators.internal.function.MethodCall;
import dev.gyre.operators.internal.function.Signature;
import dev.gyre.operators.internal.function.core.ArrayLambdas;
import dev.gyre.operators.internal.function.time.Dates;
import dev.gyre.operators.internal.function.time.Micros;
import dev.gyre.operators.internal.function.time.Zone;
import dev.gyre.operators.internal.row.Decimal;
import dev.gyre.operators.internal.row.Layout;
import dev.gyre.operators.internal.row.Value;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Expresses a {@link Cast} as calls of {@link Conversions}, for the compiler. */
public final class Casts {
    private final Cast cast;
    private final Expression input;
    private final DataType from;
    private final DataType to;

    private Casts(Cast cast) {
        this.cast = cast;
        input = cast.input();
        from = input.type();
        to = cast.type();
    }

    /** An expression that computes the cast. It may hold simpler casts. */
    public static Expression lower(Cast cast) {
        return new Casts(cast).lower();
    }

    /** A literal number that is only widened, as the wider literal, so that the JIT sees a constant. Anything else as it is. */
    public static Expression foldWidening(Expression expression) {
        if (expression instanceof Cast cast
                && cast.input() instanceof Literal literal
                && literal.value() instanceof Number number) {
            if (cast.type() == DataType.DOUBLE) {
                return Literal.of(number.doubleValue());
            }
            if (Types.isExact(literal.type()) && Types.isExact(cast.type()) && cast.isTotal()) {
                return new Literal(Value.of(number, cast.type()).getObject(), cast.type());
            }
        }
        return expression;
    }

    /** An array, map or struct rebuilt as {@code type} from its parts, each changed to its counterpart there. */
    static Expression mapParts(Expression nested, DataType type, BiFunction<Expression, DataType, Expression> change) {
        List<DataType> before = Types.parts(nested.type());
        List<DataType> after = Types.parts(type);
        if (type instanceof StructType struct) {
            return Let.share(
                    nested,
                    source -> new Case(
                            List.of(new Case.When(new IsNull(source), new Literal(null, type))),
                            new Struct(
                                    IntStream.range(0, after.size())
                                            .mapToObj(i -> change.apply(new Field(source, i), after.get(i)))
                                            .toList(),
                                    struct)));
        }
        List<Expression> operands = new ArrayList<>(List.of(nested));
        UnaryOperator<DataType> held = part -> type instanceof MapType ? new ArrayType(part) : part;
        for (int i = 0; i < after.size(); i++) {
            Variable part =
                    new Variable(type instanceof MapType ? "entries" : "element", held.apply(before.get(i)), true);
            operands.add(new Lambda(List.of(part), change.apply(part, held.apply(after.get(i)))));
        }
        Signature method = type instanceof MapType
                ? Signature.of(Conversions.class, "convertMap")
                : Signature.of(ArrayLambdas.class, "transformElements");
        return MethodCall.of(method).call("cast", type, operands);
    }

    private Expression lower() {
        if (from == DataType.VOID) {
            // Whatever gives the null is still evaluated, since it may be raise_error.
            return new Case(List.of(new Case.When(new IsNull(input), new Literal(null, to))), new Literal(null, to));
        }
        if (from.equals(to)) {
            return input;
        }
        if (Types.sameStructure(from, to) || (isBytes(from) && isBytes(to))) {
            return call("sameBytes");
        }
        if (to == DataType.STRING || from == DataType.STRING) {
            return call(to == DataType.STRING ? "toText" : "fromText");
        }
        if (Types.isNested(from)) {
            return mapParts(input, to, (part, type) -> new Cast(part, type, cast.mode()));
        }
        if (from == DataType.BOOLEAN) {
            return Types.isIntegral(to) ? call("booleanToWhole") : through(DataType.TINYINT);
        }
        if (Types.isInterval(from) || Types.isInterval(to)) {
            return interval();
        }
        return Types.isDatetime(from) ? fromDatetime() : fromNumber();
    }

    private static boolean isBytes(DataType type) {
        return type == DataType.STRING || type == DataType.BINARY;
    }

    private Expression fromNumber() {
        if (to == DataType.BOOLEAN) {
            return bySource("wholeToBoolean", "floatingToBoolean", "decimalToBoolean");
        }
        if (to == DataType.TIMESTAMP) {
            return bySource("wholeToTimestamp", "floatingToTimestamp", "decimalToTimestamp");
        }
        if (to == DataType.DOUBLE) {
            return bySource("wholeToDouble", "sameFloating", "decimalToDouble");
        }
        if (to == DataType.FLOAT) {
            return bySource("wholeToFloat", "sameFloating", "decimalToFloat");
        }
        if (to instanceof DecimalType decimal) {
            return cast.isTotal() && Layout.of(to) == Layout.LONG
                    ? call(
                            "scaleUp",
                            Literal.of(Decimal.powerOfTen(
                                    decimal.scale() - Types.asDecimal(from).scale())))
                    : bySource("exactToDecimal", "floatingToDecimal", "exactToDecimal");
        }
        return bySource(cast.isTotal() ? "sameWhole" : "narrow", "floatingToWhole", "decimalToWhole");
    }

    private Expression bySource(String whole, String floating, String decimal) {
        return call(Types.isIntegral(from) ? whole : Types.isFloatingPoint(from) ? floating : decimal);
    }

    private Expression fromDatetime() {
        if (Types.isNumeric(to)) {
            return to instanceof DecimalType
                    ? through(DataType.DOUBLE)
                    : call(Types.isIntegral(to) ? "timestampToSeconds" : "timestampToFloating");
        }
        String method = to == DataType.DATE
                ? "instantToDate"
                : from == DataType.DATE
                        ? "dateToInstant"
                        : from == DataType.TIMESTAMP ? "instantToLocal" : "localToInstant";
        boolean zoneless = from != DataType.TIMESTAMP && to != DataType.TIMESTAMP;
        return zoneless ? bind(method, List.of(input), new CastTarget(cast), Zone.UTC) : call(method);
    }

    private Expression interval() {
        if (Types.isInterval(to)) {
            return call(Types.isInterval(from) ? "truncateInterval" : "exactToInterval", smallestUnit(to));
        }
        return call(Types.isIntegral(to) ? "intervalToWhole" : "intervalToDecimal", smallestUnit(from));
    }

    private Literal smallestUnit(DataType interval) {
        if (interval instanceof DayTimeIntervalType dayTime) {
            boolean keepsFraction =
                    dayTime.end() == DayTimeIntervalType.Unit.SECOND && Types.isInterval(from) && Types.isInterval(to);
            return Literal.of(keepsFraction ? 1 : Micros.per(dayTime.end()));
        }
        return Literal.of(
                ((YearMonthIntervalType) interval).end() == YearMonthIntervalType.Unit.YEAR
                        ? (long) Dates.MONTHS_PER_YEAR
                        : 1L);
    }

    private Expression through(DataType between) {
        return new Cast(new Cast(input, between, Cast.Mode.IMPLICIT), to, cast.mode());
    }

    private Expression call(String method, Expression... more) {
        return bind(method, Stream.concat(Stream.of(input), Stream.of(more)).toList(), new CastTarget(cast));
    }

    /** The target says which cast failed, so the call need not catch anything. */
    private Expression bind(String method, List<Expression> operands, Object... attachments) {
        return MethodCall.of(Signature.of(Conversions.class, method), attachments)
                .asInfallible()
                .call("cast", to, operands);
    }
}
