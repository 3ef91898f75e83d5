package dev.gyre.operators.internal.function.core;

import dev.gyre.api.ArrayType;
import dev.gyre.api.DataType;
import dev.gyre.api.DecimalType;
import dev.gyre.operators.internal.expression.Call;
import dev.gyre.operators.internal.expression.Comparison;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.In;
import dev.gyre.operators.internal.expression.IsNull;
import dev.gyre.operators.internal.expression.Labeled;
import dev.gyre.operators.internal.expression.Let;
import dev.gyre.operators.internal.expression.Literal;
import dev.gyre.operators.internal.expression.Logical;
import dev.gyre.operators.internal.expression.Not;
import dev.gyre.operators.internal.expression.Types;
import dev.gyre.operators.internal.function.Coercion;
import dev.gyre.operators.internal.function.Invocation;
import dev.gyre.operators.internal.function.MethodCall;
import dev.gyre.operators.internal.function.NullResult;
import dev.gyre.operators.internal.function.Rule;
import dev.gyre.operators.internal.function.Scratch;
import dev.gyre.operators.internal.function.Signature;
import dev.gyre.operators.internal.function.Sql;
import dev.gyre.operators.internal.function.cast.Casts;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.Value;
import java.util.List;
import java.util.stream.Stream;

/** Comparisons and logic. */
public final class Predicates {
    private Predicates() {}

    @Rule(
            name = "=",
            aliases = "==",
            transparent = true,
            arguments = "a, b",
            doc = "Whether they are equal. NaN equals NaN.")
    public static Expression equal(Invocation call) {
        return compare(call, Comparison.Kind.EQUAL);
    }

    @Rule(name = "!=", aliases = "<>", transparent = true, arguments = "a, b", doc = "Whether they differ.")
    public static Expression notEqual(Invocation call) {
        return new Not(compare(call, Comparison.Kind.EQUAL));
    }

    @Rule(
            name = "<=>",
            aliases = "equal_null",
            transparent = true,
            arguments = "a, b",
            doc = "Whether they are equal or both null. Never null.")
    public static Expression nullSafeEqual(Invocation call) {
        Expression comparison = compare(call, Comparison.Kind.NULL_SAFE_EQUAL);
        return Call.isOperator(call.name()) ? comparison : new Labeled(call.sql(), comparison);
    }

    @Rule(
            name = "<",
            transparent = true,
            arguments = "a, b",
            doc = "Whether `a` is less. NaN is above all other numbers.")
    public static Expression less(Invocation call) {
        return compare(call, Comparison.Kind.LESS);
    }

    @Rule(name = "<=", transparent = true, arguments = "a, b", doc = "Whether `a` is less or equal.")
    public static Expression lessOrEqual(Invocation call) {
        return compare(call, Comparison.Kind.LESS_OR_EQUAL);
    }

    @Rule(name = ">", transparent = true, arguments = "a, b", doc = "Whether `a` is greater.")
    public static Expression greater(Invocation call) {
        return compare(call, Comparison.Kind.GREATER);
    }

    @Rule(name = ">=", transparent = true, arguments = "a, b", doc = "Whether `a` is greater or equal.")
    public static Expression greaterOrEqual(Invocation call) {
        return compare(call, Comparison.Kind.GREATER_OR_EQUAL);
    }

    private static Expression compare(Invocation call, Comparison.Kind kind) {
        call.requireCount(2);
        List<Expression> operands = call.arguments();
        if (!Types.sameStructure(call.type(0), call.type(1))) {
            DataType common = Coercion.commonType(call.type(0), call.type(1));
            if (common instanceof DecimalType decimal) {
                // A literal counts for its own digits only, so that the common type stays within a long where it can.
                operands = operands.stream()
                        .map(operand -> DecimalTypes.asDecimal(operand, decimal))
                        .toList();
            } else if (common != null && Types.isNested(common) && !meetTightly(call.type(0), call.type(1))) {
                throw call.differentTypes("BINARY_OP_DIFF_TYPES", operands);
            }
            operands = call.unify(operands, "BINARY_OP_DIFF_TYPES");
        }
        call.requireOrderable(operands.get(0).type());
        return new Comparison(kind, operands.get(0), operands.get(1));
    }

    /** Inside arrays and structs, neither a string nor a decimal is converted for a comparison. */
    private static boolean meetTightly(DataType first, DataType second) {
        if (Types.sameShape(first, second)) {
            return Types.allParts(first, second, Predicates::meetTightly);
        }
        DataType common = Coercion.commonTypeWithoutStrings(first, second);
        return common != null
                && Stream.of(first, second).noneMatch(type -> type instanceof DecimalType && !type.equals(common));
    }

    @Rule(
            name = "between",
            transparent = true,
            arguments = "value, low, high",
            doc = "Whether `low <= value AND value <= high`.")
    public static Expression between(Invocation call) {
        call.requireCount(3);
        return Let.share(
                call.argument(0),
                value -> new Logical(
                        Logical.Kind.AND,
                        List.of(
                                call.resolve(">=", value, call.argument(1)),
                                call.resolve("<=", value, call.argument(2)))));
    }

    @Rule(
            name = "in",
            transparent = true,
            arguments = "value, candidates...",
            doc = "Whether the value equals a candidate; null if it does not and one is null.")
    public static Expression in(Invocation call) {
        call.requireCount(1, Integer.MAX_VALUE);
        if (call.size() == 1) {
            return Literal.FALSE;
        }
        boolean alike = call.arguments().stream().allMatch(each -> Types.sameStructure(each.type(), call.type(0)));
        List<Expression> operands = alike ? call.arguments() : call.unify(call.arguments());
        call.requireOrderable(operands.get(0).type());
        return new In(operands.get(0), operands.subList(1, operands.size()));
    }

    /** The same test by a hash table, for candidates that are all constant. */
    public static Expression inSet(In in) {
        DataType type = new ArrayType(in.value().type());
        List<Expression> candidates =
                in.candidates().stream().map(Casts::foldWidening).toList();
        Expression array = candidates.stream().allMatch(Literal.class::isInstance)
                ? new Literal(
                        candidates.stream()
                                .map(each -> ((Literal) each).value())
                                .toList(),
                        type)
                : MethodCall.of(Signature.of(Constructors.class, "toArray")).call("array", type, candidates);
        return MethodCall.of(Signature.of(Predicates.class, "isAmong"))
                .asInfallible()
                .call("in", DataType.BOOLEAN, List.of(in.value(), array));
    }

    public static boolean isAmong(
            Value value,
            @Sql("ANY") BinaryRow candidates,
            @Scratch("$0") ValueIndex set,
            @Scratch("$0") Value candidate,
            NullResult result) {
        if (set.size() == 0) {
            for (int i = 0; i < candidates.size(); i++) {
                set.add(candidate.read(candidates, i));
            }
        }
        boolean found = set.indexOf(value) != ValueIndex.ABSENT;
        if (!found && set.hasNull()) {
            result.none();
        }
        return found;
    }

    @Rule(
            name = "and",
            transparent = true,
            arguments = "a, b",
            doc = "False if either is, else null if either is. `b` is not evaluated if `a` is false.")
    public static Expression and(Invocation call) {
        return logical(call, Logical.Kind.AND);
    }

    @Rule(
            name = "or",
            transparent = true,
            arguments = "a, b",
            doc = "True if either is, else null if either is. `b` is not evaluated if `a` is true.")
    public static Expression or(Invocation call) {
        return logical(call, Logical.Kind.OR);
    }

    private static Expression logical(Invocation call, Logical.Kind kind) {
        call.requireCount(2, Integer.MAX_VALUE);
        DataType common = Coercion.commonType(
                call.arguments().stream().map(Expression::type).toList());
        if (common != DataType.BOOLEAN && common != DataType.VOID) {
            List<String> types = call.arguments().stream()
                    .map(term -> term.type().sql())
                    .distinct()
                    .toList();
            throw call.mismatch(
                    types.size() == 1 ? "BINARY_OP_WRONG_TYPE" : "BINARY_OP_DIFF_TYPES",
                    "%s takes BOOLEAN, not %s. Compare the operands with a value."
                            .formatted(kind, String.join(" and ", types)));
        }
        return new Logical(kind, Coercion.implicitCasts(call.arguments(), DataType.BOOLEAN));
    }

    @Rule(
            name = "not",
            aliases = "!",
            transparent = true,
            arguments = "condition",
            doc = "The opposite; null for null.")
    public static Expression not(Invocation call) {
        call.requireCount(1);
        return new Not(call.coerce(0, DataType.BOOLEAN));
    }

    @Rule(name = "isnull", transparent = true, arguments = "value", doc = "Whether the value is null.")
    public static Expression isNull(Invocation call) {
        call.requireCount(1);
        return new IsNull(call.argument(0));
    }

    @Rule(name = "isnotnull", transparent = true, arguments = "value", doc = "Whether the value is not null.")
    public static Expression isNotNull(Invocation call) {
        return new Not(isNull(call));
    }

    @Rule(name = "isnan", arguments = "number", doc = "Whether the number is NaN. False for null.")
    public static Expression isNan(Invocation call) {
        call.requireCount(1);
        return new Comparison(Comparison.Kind.NULL_SAFE_EQUAL, call.coerce(0, DataType.DOUBLE), Literal.of(Double.NaN));
    }
}
