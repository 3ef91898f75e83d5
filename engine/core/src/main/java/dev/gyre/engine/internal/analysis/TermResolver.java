package dev.gyre.engine.internal.analysis;

import dev.gyre.api.DataType;
import dev.gyre.api.GyreException;
import dev.gyre.engine.internal.plan.Plan;
import dev.gyre.engine.internal.sql.Term;
import dev.gyre.engine.internal.sql.WindowSpecification;
import dev.gyre.operators.internal.expression.Call;
import dev.gyre.operators.internal.expression.ColumnRef;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Labeled;
import dev.gyre.operators.internal.expression.Let;
import dev.gyre.operators.internal.expression.Literal;
import dev.gyre.operators.internal.expression.SortKey;
import dev.gyre.operators.internal.expression.Struct;
import dev.gyre.operators.internal.expression.Types;
import dev.gyre.operators.internal.expression.Variable;
import dev.gyre.operators.internal.function.Coercion;
import dev.gyre.operators.internal.function.FunctionRegistry;
import dev.gyre.operators.internal.function.UnboundLambda;
import dev.gyre.operators.internal.over.WindowFunction;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives terms their meaning over one table: names become columns, calls find their functions, and types agree. */
final class TermResolver {
    /** Functions that SQL also knows without parentheses, unless a column has their name. */
    private static final Set<String> KEYWORD_FUNCTIONS =
            Set.of("current_date", "current_timestamp", "current_timezone", "localtimestamp", "grouping__id");

    private static final Map<String, String> TRIMMED_ENDS =
            Map.of("trim", "BOTH", "ltrim", "LEADING", "rtrim", "TRAILING");

    private final Environment environment;
    private final FunctionRegistry functions;
    private final Scope scope;
    private final Deferrals deferrals;
    private final Lookup lookup;
    private final Map<String, WindowSpecification> windows;
    private boolean inSelect = true;
    private List<Variable> variables = List.of();
    private boolean insideAggregate;

    TermResolver(Environment environment, Scope scope, Deferrals deferrals) {
        this(environment, scope, deferrals, (name, insideAggregate) -> scope.find(name), Map.of());
        inSelect = false;
    }

    TermResolver(
            Environment environment,
            Scope scope,
            Deferrals deferrals,
            Lookup lookup,
            Map<String, WindowSpecification> windows) {
        this.environment = environment;
        this.functions = environment.functions();
        this.scope = scope;
        this.deferrals = deferrals;
        this.lookup = lookup;
        this.windows = windows;
    }

    /** A resolver of terms that have no table, such as those of {@code LIMIT} and {@code VALUES}. */
    static TermResolver withoutColumns(Environment environment) {
        return new TermResolver(environment, Scope.of(Table.ONE_EMPTY_ROW, environment.functions()), new Deferrals());
    }

    /** The name that a term gives to a column or field by itself, or null if it gives none. */
    static @Nullable String ownName(Term term) {
        if (term instanceof Term.Aliased aliased) {
            return aliased.names().get(0);
        }
        if (term instanceof Term.Name name) {
            return name.last();
        }
        if (term instanceof Term.Pinned pinned) {
            return pinned.name();
        }
        if (term instanceof Term.Field field
                && (field.input() instanceof Term.Pinned || field.input() instanceof Term.Field)) {
            return ownName(field.input()) == null ? null : field.name();
        }
        return term instanceof Term.Typed typed && typed.expression() instanceof ColumnRef column
                ? column.name()
                : null;
    }

    Environment environment() {
        return environment;
    }

    Deferrals deferrals() {
        return deferrals;
    }

    Expression resolve(Term term) {
        try {
            environment.depth().enter();
            Expression resolved = dispatch(term);
            environment.depth().leave();
            return resolved;
        } catch (GyreException e) {
            throw term.at().locate(e);
        }
    }

    /** The arguments of a call, among which a star stands for its columns. */
    List<Expression> resolveAll(List<Term> terms) {
        List<Expression> resolved = new ArrayList<>();
        for (Term term : scope.expand(terms)) {
            resolved.add(resolve(term));
        }
        return resolved;
    }

    /** A term that must be true or false. */
    Expression condition(Term term, String condition) {
        Expression value = resolve(term);
        if (value.type() != DataType.BOOLEAN) {
            throw term.at()
                    .error(
                            condition,
                            "A condition must be BOOLEAN, but %s is %s. Compare it with a value, or test it with IS NOT NULL."
                                    .formatted(value.sql(), value.type().sql()));
        }
        return value;
    }

    SortKey sortKey(Term.Ordered term) {
        Expression value = resolve(term.input());
        return term.at().blame(() -> sortKey(value, term));
    }

    static SortKey sortKey(Expression value, Term.Ordered term) {
        if (!Types.isOrderable(value.type())) {
            throw new GyreException(
                    "DATATYPE_MISMATCH.INVALID_ORDERING_TYPE",
                    "Cannot order by %s, because maps have no order. Use map_entries or one of its values."
                            .formatted(value.sql()));
        }
        return new SortKey(value, term.ascending(), term.nullsFirst());
    }

    /** Resolves what is evaluated for other rows than the current one, where no lambda's parameter is in reach. */
    <T> T forOtherRows(boolean aggregate, Supplier<T> resolution) {
        List<Variable> outerVariables = variables;
        boolean wasInside = insideAggregate;
        variables = List.of();
        insideAggregate |= aggregate;
        T result = resolution.get();
        variables = outerVariables;
        insideAggregate = wasInside;
        return result;
    }

    private Expression dispatch(Term term) {
        if (term instanceof Term.Typed typed) {
            return typed.expression();
        } else if (term instanceof Term.Name name) {
            return name(name);
        } else if (term instanceof Term.Call call) {
            return call(call);
        } else if (term instanceof Term.Timestamp timestamp) {
            return timestamp.in(functions.settings().zone());
        } else if (term instanceof Term.Pinned pinned) {
            return scope.find(pinned);
        } else if (term instanceof Term.Cast cast) {
            Expression input = resolve(cast.input());
            return cast.lenient() ? Coercion.tryCast(input, cast.type()) : Coercion.cast(input, cast.type());
        } else if (term instanceof Term.Case choice) {
            return choice(choice);
        } else if (term instanceof Term.Field field) {
            return functions.resolve("[]", resolve(field.input()), Literal.of(field.name()));
        } else if (term instanceof Term.Windowed windowed) {
            return forOtherRows(false, () -> new WindowCalls(this, windows).resolve(windowed));
        } else if (term instanceof Term.Aliased aliased) {
            return resolve(aliased.input());
        } else if (term instanceof Term.Subquery subquery) {
            return subquery(subquery);
        }
        throw misplaced(term);
    }

    private static GyreException misplaced(Term term) {
        if (term instanceof Term.Lambda) {
            return new GyreException(
                    "INVALID_LAMBDA_FUNCTION_CALL.NON_HIGHER_ORDER_FUNCTION",
                    "A lambda must be the last argument of a function such as transform.");
        }
        if (term instanceof Term.Ordered) {
            return new GyreException(
                    "UNSUPPORTED_EXPR_FOR_OPERATOR", "asc and desc belong in orderBy, outside any other expression.");
        }
        return new GyreException(
                "INVALID_USAGE_OF_STAR_OR_REGEX", "A * can only be selected, or be the argument of a function.");
    }

    private Expression name(Term.Name name) {
        for (Variable variable : variables) {
            if (variable.name().equalsIgnoreCase(name.parts().get(0))) {
                return scope.fields(variable, name, 1);
            }
        }
        Expression found = lookup.find(name, insideAggregate);
        if (found == null && environment.outer() != null) {
            found = environment.outer().find(name);
        }
        if (found != null) {
            return found;
        }
        if (name.parts().size() == 1 && KEYWORD_FUNCTIONS.contains(name.last().toLowerCase(Locale.ROOT))) {
            return call(new Term.Call(name.last().replace("__", "_"), List.of(), name.at()));
        }
        if (scope.match(name) != null) {
            throw new GyreException(
                    "UNRESOLVED_COLUMN.WITH_SUGGESTION",
                    "After grouping there is no column named %s. Group by it, or put it in an aggregate."
                            .formatted(name.sql()));
        }
        throw scope.unresolved(name, variables.stream().map(Variable::name).toList());
    }

    private Expression call(Term.Call call) {
        String name = call.name();
        if (AggregateCalls.isAggregate(name, functions)) {
            return forOtherRows(true, () -> new AggregateCalls(this).defer(call));
        }
        AggregateCalls.refuseModifiers(call, functions);
        if (!functions.isDefined(name)) {
            Expression special = special(call);
            if (special != null) {
                return special;
            }
        }
        if (!functions.contains(name)) {
            throw functions.unknown(name, Analyzer.specialFunctionNames());
        }
        List<Term> arguments = call.arguments();
        int plain = arguments.size();
        while (plain > 0 && arguments.get(plain - 1) instanceof Term.Lambda) {
            plain--;
        }
        List<UnboundLambda> lambdas = new ArrayList<>();
        for (Term lambda : arguments.subList(plain, arguments.size())) {
            lambdas.add(lambda((Term.Lambda) lambda));
        }
        if (Call.isOperator(name) && arguments.stream().anyMatch(argument -> argument instanceof Term.Star)) {
            throw misplaced(call);
        }
        List<Expression> values = resolveAll(arguments.subList(0, plain));
        return spelt(name, values, functions.resolve(name, values, lambdas));
    }

    /** Spark names the columns of some functions otherwise than they are called. */
    private static Expression spelt(String name, List<Expression> arguments, Expression call) {
        return switch (name) {
            case "between" -> new Labeled(Call.sql(name, arguments), call);
            case "like" ->
                new Labeled(arguments.get(0).sql() + " LIKE " + arguments.get(1).sql(), call);
            case "rlike" -> new Labeled(Call.sql("RLIKE", arguments), call);
            case "extract" ->
                new Labeled(
                        "extract(%s FROM %s)"
                                .formatted(
                                        arguments.get(0).sql(), arguments.get(1).sql()),
                        call);
            case "trim", "ltrim", "rtrim" ->
                arguments.size() == 1
                        ? call
                        : new Labeled(
                                "TRIM(%s %s FROM %s)"
                                        .formatted(
                                                TRIMMED_ENDS.get(name),
                                                arguments.get(0).sql(),
                                                arguments.get(1).sql()),
                                call);
            default -> call;
        };
    }

    /** The calls that need more than the types of their arguments, or null for any other. */
    private @Nullable Expression special(Term.Call call) {
        if (WindowFunction.named(call.name()) != null) {
            throw new GyreException(
                    "WINDOW_FUNCTION_WITHOUT_OVER_CLAUSE",
                    "%s needs a window. Add OVER (PARTITION BY ... ORDER BY ...).".formatted(call.name()));
        }
        if (Generator.NAMES.contains(call.name())) {
            throw new GyreException(
                    inSelect ? "UNSUPPORTED_GENERATOR.NESTED_IN_EXPRESSIONS" : "UNSUPPORTED_GENERATOR.OUTSIDE_SELECT",
                    "%s makes rows, so it must be selected by itself or follow FROM. Use its columns in a query around that."
                            .formatted(call.name()));
        }
        return switch (call.name()) {
            case "struct" -> struct(call);
            case "window", "session_window" -> forOtherRows(true, () -> new TimeWindows(this).defer(call));
            case "grouping", "grouping_id" -> forOtherRows(true, () -> new AggregateCalls(this).groupingBits(call));
            case "=", "<=>" -> selfJoinEquality(call);
            default -> null;
        };
    }

    private Expression struct(Term.Call call) {
        List<Term> fields = scope.expand(call.arguments());
        List<String> names = new ArrayList<>();
        for (Term field : fields) {
            String name = field instanceof Term.Field nested ? nested.name() : ownName(field);
            names.add(name != null ? name : "col" + (names.size() + 1));
        }
        return Struct.of(names, resolveAll(fields));
    }

    /** In {@code df.join(df, df.col("id").equalTo(df.col("id")))} the user means one column of each side. */
    private @Nullable Expression selfJoinEquality(Term.Call call) {
        if (call.arguments().size() == 2
                && call.arguments().get(0) instanceof Term.Pinned first
                && call.arguments().get(1) instanceof Term.Pinned second) {
            List<Integer> sides = scope.candidates(first);
            if (sides.size() == 2 && sides.equals(scope.candidates(second))) {
                return functions.resolve(
                        call.name(),
                        scope.column(sides.get(0), first.name()),
                        scope.column(sides.get(1), second.name()));
            }
        }
        return null;
    }

    private UnboundLambda lambda(Term.Lambda lambda) {
        return new UnboundLambda(lambda.parameters(), parameters -> {
            List<Variable> outerVariables = variables;
            variables =
                    Stream.concat(parameters.stream(), outerVariables.stream()).toList();
            try {
                return resolve(lambda.body());
            } finally {
                variables = outerVariables;
            }
        });
    }

    private Expression choice(Term.Case choice) {
        List<Expression> parts = new ArrayList<>();
        for (Term branch : choice.branches()) {
            parts.add(resolve(branch));
        }
        if (choice.otherwise() != null) {
            parts.add(resolve(choice.otherwise()));
        }
        if (choice.operand() == null) {
            return functions.resolve("case", parts);
        }
        return Let.share(resolve(choice.operand()), operand -> {
            for (int i = 0; i < choice.branches().size(); i += 2) {
                parts.set(i, functions.resolve("=", operand, parts.get(i)));
            }
            return functions.resolve("case", parts);
        });
    }

    private Expression subquery(Term.Subquery subquery) {
        List<Expression> values = forOtherRows(false, () -> resolveAll(subquery.values()));
        Correlation row = new Correlation(scope);
        Plan plan = new Analyzer(environment.inside(row))
                .query(subquery.query())
                .visible()
                .plan();
        return Subqueries.defer(new Deferred.Subquery(subquery.kind(), plan, values, row.captured()), deferrals);
    }
}
