package dev.gyre.operators.internal.function.core;

import dev.gyre.api.DataType;
import dev.gyre.api.DecimalType;
import dev.gyre.operators.internal.expression.Call;
import dev.gyre.operators.internal.expression.Comparison;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Labeled;
import dev.gyre.operators.internal.expression.Literal;
import dev.gyre.operators.internal.expression.Types;
import dev.gyre.operators.internal.function.Coercion;
import dev.gyre.operators.internal.function.Invocation;
import dev.gyre.operators.internal.function.MethodCall;
import dev.gyre.operators.internal.function.Rule;
import dev.gyre.operators.internal.function.Signature;
import dev.gyre.operators.internal.row.Layout;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Chooses the types of arithmetic on numbers, and the method that does it. Dates and intervals have rules of their own. */
public final class Arithmetic {
    /** What is done. The name is the start of the names of its methods. */
    enum Operation {
        ADD,
        SUBTRACT,
        MULTIPLY,
        DIVIDE,
        QUOTIENT,
        REMAINDER,
        MODULO;

        String method(String suffix) {
            return name().toLowerCase(Locale.ROOT) + suffix;
        }

        boolean divides() {
            return this != ADD && this != SUBTRACT && this != MULTIPLY;
        }
    }

    private Arithmetic() {}

    @Rule(name = "+", arguments = "a, b", doc = "The sum.")
    public static @Nullable Expression plus(Invocation call) {
        return call.size() == 1 ? positive(call) : binary(call, Operation.ADD);
    }

    @Rule(name = "-", arguments = "a, b", doc = "The difference or, of one operand, its negative.")
    public static @Nullable Expression minus(Invocation call) {
        return call.size() == 1 ? negative(call) : binary(call, Operation.SUBTRACT);
    }

    @Rule(name = "*", arguments = "a, b", doc = "The product.")
    public static @Nullable Expression times(Invocation call) {
        return binary(call, Operation.MULTIPLY);
    }

    @Rule(name = "/", arguments = "a, b", doc = "The quotient: a decimal if an operand is one, and otherwise a double.")
    public static @Nullable Expression divide(Invocation call) {
        return binary(call, Operation.DIVIDE);
    }

    @Rule(name = "div", arguments = "a, b", doc = "The whole part of the quotient, as a `BIGINT`.")
    public static @Nullable Expression quotient(Invocation call) {
        return binary(call, Operation.QUOTIENT);
    }

    @Rule(name = "%", aliases = "mod", arguments = "a, b", doc = "The remainder, with the sign of `a`.")
    public static @Nullable Expression remainder(Invocation call) {
        return binary(call, Operation.REMAINDER);
    }

    @Rule(name = "pmod", arguments = "a, b", doc = "The remainder, which is not negative if `b` is positive.")
    public static @Nullable Expression modulo(Invocation call) {
        return binary(call, Operation.MODULO);
    }

    @Rule(name = "try_add", arguments = "a, b", doc = "`a + b`, or null if that overflows.")
    public static @Nullable Expression tryAdd(Invocation call) {
        return binary(call, Operation.ADD);
    }

    @Rule(name = "try_subtract", arguments = "a, b", doc = "`a - b`, or null if that overflows.")
    public static @Nullable Expression trySubtract(Invocation call) {
        return binary(call, Operation.SUBTRACT);
    }

    @Rule(name = "try_multiply", arguments = "a, b", doc = "`a * b`, or null if that overflows.")
    public static @Nullable Expression tryMultiply(Invocation call) {
        return binary(call, Operation.MULTIPLY);
    }

    @Rule(name = "try_divide", arguments = "a, b", doc = "`a / b`, or null if `b` is zero or the result overflows.")
    public static @Nullable Expression tryDivide(Invocation call) {
        return binary(call, Operation.DIVIDE);
    }

    @Rule(name = "try_mod", arguments = "a, b", doc = "`a % b`, or null if `b` is zero.")
    public static @Nullable Expression tryRemainder(Invocation call) {
        return binary(call, Operation.REMAINDER);
    }

    @Rule(name = "positive", arguments = "number", doc = "The number itself.")
    public static @Nullable Expression positive(Invocation call) {
        call.requireCount(1);
        return Types.isInterval(call.type(0)) ? call.argument(0) : number(call);
    }

    @Rule(name = "negative", arguments = "number", doc = "The number with the other sign.")
    public static @Nullable Expression negative(Invocation call) {
        return unary(call, "negate");
    }

    @Rule(name = "abs", arguments = "number", doc = "The number without its sign.")
    public static @Nullable Expression abs(Invocation call) {
        return unary(call, "abs");
    }

    private static @Nullable Expression number(Invocation call) {
        DataType type = call.type(0);
        if (Types.isInterval(type)) {
            return null;
        }
        return Types.isNumeric(type) ? call.argument(0) : call.coerce(0, DataType.DOUBLE);
    }

    private static @Nullable Expression unary(Invocation call, String method) {
        call.requireCount(1);
        Expression operand = number(call);
        if (operand == null) {
            return null;
        }
        DataType type = operand.type();
        if (Types.isIntegral(type)) {
            return call.bind(
                    IntegerMath.class,
                    method,
                    type,
                    List.of(operand),
                    new IntegerMath.Smallest(IntegerMath.smallest(type)));
        }
        Signature signature =
                Signature.of(type instanceof DecimalType ? DecimalMath.class : FloatingMath.class, method);
        return MethodCall.of(signature).asInfallible().call(call.name(), type, List.of(operand));
    }

    private static @Nullable Expression binary(Invocation call, Operation operation) {
        call.requireCount(2);
        if (call.arguments().stream()
                .map(Expression::type)
                .anyMatch(type -> Types.isDatetime(type) || Types.isInterval(type))) {
            return null;
        }
        List<Expression> operands = operands(call, operation);
        Call bound = operands.get(0).type() instanceof DecimalType
                ? DecimalTypes.bind(call.name(), operation, operands.get(0), operands.get(1))
                : bind(call.name(), operation, operands);
        return call.name().startsWith("try_") ? attempt(bound, operation) : bound;
    }

    /** Both as one integer or floating type, or each as a decimal of its own. */
    private static List<Expression> operands(Invocation call, Operation operation) {
        DataType common = Coercion.commonType(call.type(0), call.type(1));
        if (common == DataType.VOID) {
            common = operation == Operation.QUOTIENT ? DataType.BIGINT : DataType.DOUBLE;
        }
        if (common == null || !Types.isNumeric(common) || (operation == Operation.QUOTIENT && !Types.isExact(common))) {
            throw call.wrongOperands();
        }
        if (common instanceof DecimalType decimal) {
            return call.arguments().stream()
                    .map(operand -> DecimalTypes.asDecimal(operand, decimal))
                    .toList();
        }
        DataType type = operation == Operation.DIVIDE
                ? DataType.DOUBLE
                : operation == Operation.QUOTIENT ? DataType.BIGINT : common;
        return Coercion.implicitCasts(Coercion.implicitCasts(call.arguments(), common), type);
    }

    private static Call bind(String name, Operation operation, List<Expression> operands) {
        DataType type = operands.get(0).type();
        if (Types.isFloatingPoint(type)) {
            MethodCall method = MethodCall.of(Signature.of(FloatingMath.class, operation.method("")));
            return (operation.divides() ? method : method.asInfallible()).call(name, type, operands);
        }
        String suffix = operation.divides()
                ? ""
                : switch (Layout.of(type)) {
                    case BYTE -> "Bytes";
                    case SHORT -> "Shorts";
                    case INT -> "Ints";
                    default -> "Longs";
                };
        return MethodCall.of(Signature.of(IntegerMath.class, operation.method(suffix)))
                .call(name, type, operands);
    }

    /** Overflow is rare enough to be caught. A divisor of zero is not, so it becomes null before it can throw. */
    private static Expression attempt(Call bound, Operation operation) {
        List<Expression> operands = new ArrayList<>(bound.arguments());
        if (operation.divides()) {
            Expression divisor = operands.get(1);
            Expression zero = Coercion.implicitCast(Literal.of(0), divisor.type());
            operands.set(
                    1,
                    new Labeled(
                            divisor.sql(),
                            Conditionals.nullIf(divisor, value -> new Comparison(Comparison.Kind.EQUAL, value, zero))));
        }
        return ((MethodCall) bound.implementation()).asLenient().call(bound.name(), bound.type(), operands);
    }
}
