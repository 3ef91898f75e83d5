package dev.gyre.operators.internal.function;

import dev.gyre.api.DataType;
import dev.gyre.api.GyreException;
import dev.gyre.operators.internal.Settings;
import dev.gyre.operators.internal.expression.Call;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Expressions;
import dev.gyre.operators.internal.expression.Lambda;
import dev.gyre.operators.internal.expression.Literal;
import dev.gyre.operators.internal.expression.Types;
import dev.gyre.operators.internal.expression.Variable;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A call as written, with typed arguments, and the means for a {@link Rule} to check and bind it. */
public final class Invocation {
    private final FunctionRegistry registry;
    private final String name;
    private final List<Expression> arguments;
    private final List<UnboundLambda> lambdas;

    Invocation(FunctionRegistry registry, String name, List<Expression> arguments, List<UnboundLambda> lambdas) {
        this.registry = registry;
        this.name = name;
        this.arguments = List.copyOf(arguments);
        this.lambdas = List.copyOf(lambdas);
    }

    /** The name or alias that was used, in lower case. */
    public String name() {
        return name;
    }

    public Settings settings() {
        return registry.settings();
    }

    /** The arguments before the lambdas. */
    public List<Expression> arguments() {
        return arguments;
    }

    public int size() {
        return arguments.size();
    }

    public Expression argument(int index) {
        return arguments.get(index);
    }

    public DataType type(int index) {
        return arguments.get(index).type();
    }

    public List<UnboundLambda> lambdas() {
        return lambdas;
    }

    public String sql() {
        return Call.sql(name, arguments);
    }

    public void requireCount(int count) {
        requireCount(count, count);
    }

    /** Pass {@link Integer#MAX_VALUE} for no upper bound. Lambdas count. */
    public void requireCount(int fewest, int most) {
        int count = size() + lambdas.size();
        if (count < fewest || count > most) {
            throw wrongCount(
                    fewest == most
                            ? "" + most
                            : most == Integer.MAX_VALUE ? "at least " + fewest : fewest + " to " + most);
        }
    }

    /** This call with defaults for the optional arguments that it leaves out, or null if it leaves out none. */
    public @Nullable Expression withDefaults(int required, Expression... defaults) {
        requireCount(required, required + defaults.length);
        List<Expression> all = new ArrayList<>(arguments);
        all.addAll(List.of(defaults).subList(size() - required, defaults.length));
        return all.size() == size() ? null : resolve(name, all);
    }

    public void requireConstant(int index) {
        if (!Expressions.isConstant(argument(index))) {
            throw mismatch(
                    "NON_FOLDABLE_INPUT",
                    "argument %d must be a constant, and %s is not."
                            .formatted(index + 1, argument(index).sql()));
        }
    }

    public void requireOrderable(DataType type) {
        if (!Types.isOrderable(type)) {
            throw mismatch(
                    "INVALID_ORDERING_TYPE",
                    "values of %s cannot be compared. Compare map_entries of a map instead.".formatted(type.sql()));
        }
    }

    /** An argument as the type that the function takes, if it may be cast implicitly. */
    public Expression coerce(int index, DataType type) {
        if (!Coercion.canCastImplicitly(type(index), type)) {
            throw wrongType(index, type.sql());
        }
        return Coercion.implicitCast(argument(index), type);
    }

    /** These expressions as their least common type. */
    public List<Expression> unify(List<Expression> expressions) {
        return unify(expressions, "DATA_DIFF_TYPES");
    }

    /** The same, with what follows {@code DATATYPE_MISMATCH.} if they have none. */
    public List<Expression> unify(List<Expression> expressions, String mismatch) {
        DataType common =
                Coercion.commonType(expressions.stream().map(Expression::type).toList());
        if (common == null) {
            throw differentTypes(mismatch, expressions);
        }
        return Coercion.implicitCasts(expressions, common);
    }

    /** The value of an argument that must be a constant. */
    public Literal constant(int index) {
        requireConstant(index);
        return registry.evaluate(argument(index));
    }

    /** The same after an implicit cast. */
    public Literal constant(int index, DataType type) {
        requireConstant(index);
        return registry.evaluate(coerce(index, type));
    }

    /** This call with the arguments from this index on as lambdas that ignore their parameters. */
    public Invocation withLambdasFrom(int index) {
        Stream<UnboundLambda> constants =
                arguments.stream().skip(index).map(body -> new UnboundLambda(List.of(), unused -> body));
        return new Invocation(
                registry,
                name,
                arguments.subList(0, index),
                Stream.concat(constants, lambdas.stream()).toList());
    }

    /** Resolves a lambda, counting from the first, with these types for its parameters. */
    public Lambda lambda(int index, DataType... types) {
        UnboundLambda lambda = lambdas.get(index);
        List<String> names = lambda.names().isEmpty()
                ? IntStream.range(0, types.length).mapToObj(i -> "$" + i).toList()
                : lambda.names();
        if (names.size() != types.length) {
            throw new GyreException(
                    "INVALID_LAMBDA_FUNCTION_CALL.NUM_ARGS_MISMATCH",
                    "The lambda of %s must have %d parameters, not %d.".formatted(name, types.length, names.size()));
        }
        if (names.stream().map(each -> each.toLowerCase(Locale.ROOT)).distinct().count() < names.size()) {
            throw new GyreException(
                    "INVALID_LAMBDA_FUNCTION_CALL.DUPLICATE_ARG_NAMES",
                    "The parameters %s of a lambda need different names.".formatted(names));
        }
        List<Variable> parameters = IntStream.range(0, types.length)
                .mapToObj(i -> new Variable(names.get(i), types[i], true))
                .toList();
        return new Lambda(parameters, lambda.body().apply(parameters));
    }

    /** Another built-in function or operator. */
    public Expression resolve(String function, Expression... operands) {
        return resolve(function, List.of(operands));
    }

    public Expression resolve(String function, List<Expression> operands) {
        return registry.resolveBuiltIn(function, operands);
    }

    /**
     * A call, under this name, of a method written as for {@link Scalar}. The operands must have the types that it takes.
     * Each attachment goes to the parameters of its class, also in constructors; all threads share it.
     */
    public Call bind(Class<?> owner, String method, DataType type, List<Expression> operands, Object... attachments) {
        return MethodCall.of(Signature.of(owner, method), attachments).call(name, type, operands);
    }

    /** The refusal whose condition is {@code DATATYPE_MISMATCH.kind}. The reason starts in lower case. */
    public GyreException mismatch(String kind, String reason) {
        return new GyreException("DATATYPE_MISMATCH." + kind, "Cannot resolve %s: %s".formatted(sql(), reason));
    }

    public GyreException wrongType(int index, String expected) {
        return mismatch(
                "UNEXPECTED_INPUT_TYPE",
                "argument %d must be %s, but %s is %s. Cast it, or pass another value."
                        .formatted(
                                index + 1,
                                expected,
                                argument(index).sql(),
                                type(index).sql()));
    }

    public GyreException wrongCount(String expected) {
        return new GyreException(
                "WRONG_NUM_ARGS.WITHOUT_SUGGESTION",
                "%s takes %s argument%s, not %d."
                        .formatted(name, expected, expected.equals("1") ? "" : "s", size() + lambdas.size()));
    }

    public GyreException differentTypes(String kind, List<Expression> expressions) {
        String types =
                expressions.stream().map(each -> each.type().sql()).distinct().collect(Collectors.joining(" and "));
        return mismatch(kind, "%s have no common type. Cast them to one.".formatted(types));
    }

    /** The refusal of a binary operator. */
    public GyreException wrongOperands() {
        // Only a string is converted before the operator judges its operands.
        boolean promoted = type(0) == DataType.STRING || type(1) == DataType.STRING;
        DataType common = promoted || type(0).equals(type(1)) ? Coercion.commonType(type(0), type(1)) : null;
        return common == null
                ? mismatch(
                        "BINARY_OP_DIFF_TYPES",
                        "%s does not apply to %s and %s. Cast the operands."
                                .formatted(name, type(0).sql(), type(1).sql()))
                : mismatch(
                        "BINARY_OP_WRONG_TYPE",
                        "%s does not apply to %s. Cast the operands.".formatted(name, common.sql()));
    }
}
