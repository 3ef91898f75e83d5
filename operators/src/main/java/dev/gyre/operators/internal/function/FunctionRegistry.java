package dev.gyre.operators.internal.function;

import dev.gyre.api.GyreException;
import dev.gyre.operators.internal.Names;
import dev.gyre.operators.internal.Settings;
import dev.gyre.operators.internal.codegen.ExpressionCompiler;
import dev.gyre.operators.internal.expression.Call;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Literal;
import dev.gyre.operators.internal.expression.Struct;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Turns a name and typed arguments into an expression, casting implicitly as Spark's ANSI mode does. There is one for
 * each session, and any thread may use it. Syntax resolves under these names:
 *
 * <pre>
 * + - * / % div &amp; | ^ ~ &lt;&lt; &gt;&gt; &gt;&gt;&gt;    arithmetic; + and - also with one operand
 * = == != &lt;&gt; &lt; &lt;= &gt; &gt;= &lt;=&gt;          comparisons; IS NOT DISTINCT FROM is &lt;=&gt;
 * and, or, not                     and and or take any number of terms
 * isnull, isnotnull                IS TRUE is &lt;=&gt; with the literal
 * in(value, candidates...), between(value, low, high)
 * case(condition, result, ..., [otherwise])
 * [](base, subscript)              also base.name, with the name as a string literal
 * </pre>
 *
 * Casts are made by {@link Coercion}, and structs with given names by {@link Struct#of}.
 */
public final class FunctionRegistry {
    private static final Pattern NAME = Pattern.compile("[\\p{L}\\p{N}_]+");
    private static final Set<String> SYNTAX =
            Set.of("and", "or", "not", "in", "between", "case", "isnull", "isnotnull");

    private final Settings settings;
    private final Map<String, Resolver> defined;

    public FunctionRegistry(Settings settings) {
        this(settings, new ConcurrentHashMap<>());
    }

    private FunctionRegistry(Settings settings, Map<String, Resolver> defined) {
        this.settings = settings;
        this.defined = defined;
    }

    /** The same functions, now and later, under other settings. */
    public FunctionRegistry with(Settings changed) {
        return new FunctionRegistry(changed, defined);
    }

    /** An entry for each declaration of a built-in function, family by family. */
    public static List<FunctionDoc> reference() {
        return BuiltIns.ALL.reference();
    }

    /** Whether syntax resolves under this name, so that no function may take it. */
    public static boolean isSyntax(String name) {
        return Call.isOperator(key(name)) || SYNTAX.contains(key(name));
    }

    /** Refuses a name that a user may not give a function. */
    public static void checkName(String name) {
        if (!NAME.matcher(name).matches() || isSyntax(name)) {
            throw new GyreException(
                    "INVALID_FUNCTION_NAME",
                    "'%s' cannot name a function. Use letters, digits and underscores, and no word that is an operator."
                            .formatted(name));
        }
    }

    public Settings settings() {
        return settings;
    }

    /** Adds or replaces a function of this session. It hides a built-in one of the same name. */
    public void define(String name, Resolver resolver) {
        defined.put(key(name), resolver);
    }

    /** Removes what {@link #define} added, and says whether there was any. */
    public boolean drop(String name) {
        return defined.remove(key(name)) != null;
    }

    /** What {@link #define} added under a name. */
    public @Nullable Resolver definition(String name) {
        return defined.get(key(name));
    }

    public boolean isDefined(String name) {
        return defined.containsKey(key(name));
    }

    public boolean contains(String name) {
        return isDefined(name) || BuiltIns.ALL.contains(key(name));
    }

    /** The names of all functions, in order, without the operators. */
    public List<String> names() {
        return Stream.concat(defined.keySet().stream(), BuiltIns.ALL.names())
                .filter(name -> !Call.isOperator(name))
                .distinct()
                .sorted()
                .toList();
    }

    public Expression resolve(String name, Expression... arguments) {
        return resolve(name, List.of(arguments));
    }

    public Expression resolve(String name, List<Expression> arguments) {
        return resolve(name, arguments, List.of());
    }

    /** Resolves a call whose last arguments are lambdas. */
    public Expression resolve(String name, List<Expression> arguments, List<UnboundLambda> lambdas) {
        Invocation call = new Invocation(this, key(name), arguments, lambdas);
        Resolver resolver = defined.get(call.name());
        Expression result = resolver == null ? null : resolver.resolve(call);
        if (result == null) {
            if (!BuiltIns.ALL.contains(call.name())) {
                throw unknown(name, List.of());
            }
            result = lambdas.isEmpty() || BuiltIns.ALL.takesLambdas(call.name()) ? BuiltIns.ALL.resolve(call) : null;
        }
        if (result == null || (resolver != null && !lambdas.isEmpty())) {
            throw new GyreException(
                    "INVALID_LAMBDA_FUNCTION_CALL.NON_HIGHER_ORDER_FUNCTION", name + " does not take a lambda.");
        }
        return result;
    }

    /** A call as written, for those who check calls of their own, as aggregates do. */
    public Invocation invocation(String name, List<Expression> arguments) {
        return new Invocation(this, key(name), arguments, List.of());
    }

    /** The refusal of a name that is neither here nor among {@code others}, such as the aggregates. */
    public GyreException unknown(String name, Collection<String> others) {
        List<String> known = Stream.concat(names().stream(), others.stream()).toList();
        return new GyreException(
                "UNRESOLVED_ROUTINE", "There is no function named %s.%s".formatted(name, Names.suggest(name, known)));
    }

    Expression resolveBuiltIn(String name, List<Expression> arguments) {
        return BuiltIns.ALL.resolve(new Invocation(this, name, arguments, List.of()));
    }

    /** The value of a constant expression. A literal costs nothing; anything else is compiled. */
    public Literal evaluate(Expression constant) {
        return new ExpressionCompiler(settings).evaluate(constant);
    }

    private static String key(String name) {
        return name.toLowerCase(Locale.ROOT);
    }
}
