package dev.gyre.operators.internal.function;

import dev.gyre.api.DataType;
import dev.gyre.operators.internal.expression.Call;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.row.Decimal;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.Value;
import java.lang.reflect.Method;
import java.lang.reflect.Parameter;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What a function's method takes and gives, read once from its declaration as {@link Scalar} describes. */
public final class Signature {
    private static final Map<Class<?>, String> DEFAULT_TYPES = Map.ofEntries(
            Map.entry(boolean.class, "BOOLEAN"),
            Map.entry(byte.class, "TINYINT"),
            Map.entry(short.class, "SMALLINT"),
            Map.entry(int.class, "INT"),
            Map.entry(long.class, "BIGINT"),
            Map.entry(float.class, "FLOAT"),
            Map.entry(double.class, "DOUBLE"),
            Map.entry(Slice.class, "STRING"),
            Map.entry(Decimal.class, "DECIMAL"),
            Map.entry(Value.class, "ANY"),
            Map.entry(Value[].class, "ANY"),
            Map.entry(Closure.class, "ANY"));
    private static final ClassValue<Map<String, Signature>> BY_NAME = new ClassValue<>() {
        @Override
        protected Map<String, Signature> computeValue(Class<?> owner) {
            return new ConcurrentHashMap<>();
        }
    };

    /** A parameter that takes a SQL argument or, if it is variadic, all that remain. */
    public record Argument(Parameter parameter, TypePattern pattern) {
        public boolean variadic() {
            return parameter.getType() == Value[].class;
        }

        public boolean takesNull() {
            return parameter.isAnnotationPresent(OrNull.class) || parameter.getType() == Closure.class;
        }
    }

    private final Method method;
    private final @Nullable Scalar declaration;
    private final List<Argument> arguments = new ArrayList<>();
    private final boolean mayGiveNull;

    Signature(Method method) {
        this.method = method;
        declaration = method.getAnnotation(Scalar.class);
        for (Parameter parameter : method.getParameters()) {
            if (isArgument(parameter)) {
                arguments.add(
                        new Argument(parameter, pattern(parameter.getAnnotation(Sql.class), parameter.getType())));
            }
        }
        mayGiveNull = method.getReturnType() == Value.class
                || List.of(method.getParameterTypes()).contains(NullResult.class)
                || (!method.getReturnType().isPrimitive()
                        && method.getAnnotatedReturnType().isAnnotationPresent(Nullable.class));
    }

    /** The one public method of that name. */
    public static Signature of(Class<?> owner, String name) {
        return BY_NAME.get(owner).computeIfAbsent(name, unused -> {
            List<Method> named = Stream.of(owner.getMethods())
                    .filter(method -> method.getName().equals(name))
                    .toList();
            if (named.size() != 1) {
                throw new IllegalArgumentException(
                        "%s has %d public methods named %s.".formatted(owner, named.size(), name));
            }
            return new Signature(named.get(0));
        });
    }

    public static boolean isArgument(Parameter parameter) {
        return !parameter.isAnnotationPresent(Scratch.class)
                && (DEFAULT_TYPES.containsKey(parameter.getType()) || parameter.isAnnotationPresent(Sql.class));
    }

    private static TypePattern pattern(@Nullable Sql declared, Class<?> javaType) {
        return TypePattern.parse(declared != null ? declared.value() : DEFAULT_TYPES.getOrDefault(javaType, "ANY"));
    }

    public Method method() {
        return method;
    }

    public List<Argument> arguments() {
        return arguments;
    }

    /** The parameter that takes the SQL argument at this position. */
    public Argument argument(int position) {
        return arguments.get(Math.min(position, arguments.size() - 1));
    }

    TypePattern result() {
        return pattern(method.getAnnotation(Sql.class), method.getReturnType());
    }

    boolean variadic() {
        return !arguments.isEmpty() && arguments.get(arguments.size() - 1).variadic();
    }

    int fewestArguments() {
        return arguments.size() - (variadic() ? 1 : 0);
    }

    boolean accepts(int count) {
        return variadic() ? count >= fewestArguments() : count == arguments.size();
    }

    /** Whether the result can be null although no argument is. */
    public boolean mayGiveNull() {
        return mayGiveNull;
    }

    boolean deterministic() {
        return declaration == null || declaration.deterministic();
    }

    boolean canFail() {
        return declaration == null || declaration.canFail();
    }

    Scalar declaration() {
        return Objects.requireNonNull(declaration);
    }

    /** The type that a {@link Scratch} parameter stands for in this call. */
    public DataType scratchType(@Nullable Scratch scratch, Call call) {
        if (scratch == null || scratch.value().isEmpty()) {
            return call.type();
        }
        List<DataType> types = call.arguments().stream().map(Expression::type).toList();
        TypeVariables variables = new TypeVariables();
        for (int i = 0; i < types.size(); i++) {
            argument(i).pattern().collect(types.get(i), variables);
        }
        return TypePattern.parse(scratch.value()).instantiate(variables, types);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Signature that && method.equals(that.method);
    }

    @Override
    public int hashCode() {
        return method.hashCode();
    }

    @Override
    public String toString() {
        return method.toString();
    }
}
