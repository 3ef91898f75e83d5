package dev.gyre.operators.internal.function.core;

import dev.gyre.api.DataType;
import dev.gyre.api.DecimalType;
import dev.gyre.operators.internal.expression.Call;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Literal;
import dev.gyre.operators.internal.expression.Types;
import dev.gyre.operators.internal.function.Coercion;
import dev.gyre.operators.internal.function.MethodCall;
import dev.gyre.operators.internal.function.Signature;
import dev.gyre.operators.internal.row.Layout;
import java.math.BigDecimal;
import java.util.List;

/** Spark's result types for arithmetic on decimals. */
final class DecimalTypes {
    /** Where 38 digits do not hold a result, its fraction is cut, but not below this many digits. */
    private static final int SMALLEST_CUT_SCALE = 6;

    private DecimalTypes() {}

    /** An operand as a decimal: a literal integer of just its own digits, and a bare null like the other operand. */
    static Expression asDecimal(Expression operand, DecimalType common) {
        if (Types.isIntegral(operand.type())
                && operand.type() != DataType.TINYINT
                && operand instanceof Literal literal
                && literal.value() instanceof Number number) {
            return Literal.of(BigDecimal.valueOf(number.longValue()));
        }
        return Coercion.implicitCast(
                operand, operand.type() == DataType.VOID ? common : Types.asDecimal(operand.type()));
    }

    static Call bind(String name, Arithmetic.Operation operation, Expression left, Expression right) {
        DataType type = resultType(operation, (DecimalType) left.type(), (DecimalType) right.type());
        if (operation.divides() || Layout.of(type) != Layout.LONG) {
            return MethodCall.of(Signature.of(DecimalMath.class, operation.method("")))
                    .call(name, type, List.of(left, right));
        }
        List<Expression> operands = List.of(left, right);
        return MethodCall.of(Signature.of(DecimalMath.class, operation.method("Unscaled")))
                .asInfallible()
                .call(
                        name,
                        type,
                        operation == Arithmetic.Operation.MULTIPLY ? operands : Coercion.implicitCasts(operands, type));
    }

    private static DataType resultType(Arithmetic.Operation operation, DecimalType a, DecimalType b) {
        int wholeOfA = a.precision() - a.scale();
        int wholeOfB = b.precision() - b.scale();
        int widerScale = Math.max(a.scale(), b.scale());
        return switch (operation) {
            case ADD, SUBTRACT -> bounded(Math.max(wholeOfA, wholeOfB) + 1, widerScale);
            case MULTIPLY -> bounded(wholeOfA + wholeOfB + 1, a.scale() + b.scale());
            case DIVIDE -> bounded(wholeOfA + b.scale(), Math.max(SMALLEST_CUT_SCALE, a.scale() + b.precision() + 1));
            case REMAINDER, MODULO -> bounded(Math.min(wholeOfA, wholeOfB), widerScale);
            case QUOTIENT -> DataType.BIGINT;
        };
    }

    private static DecimalType bounded(int wholeDigits, int scale) {
        if (wholeDigits + scale <= DecimalType.MAX_PRECISION) {
            return new DecimalType(wholeDigits + scale, scale);
        }
        return new DecimalType(
                DecimalType.MAX_PRECISION,
                Math.max(DecimalType.MAX_PRECISION - wholeDigits, Math.min(scale, SMALLEST_CUT_SCALE)));
    }
}
