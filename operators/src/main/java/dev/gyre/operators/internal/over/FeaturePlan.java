package dev.gyre.operators.internal.over;

import dev.gyre.api.DataType;
import dev.gyre.api.DayTimeIntervalType;
import dev.gyre.operators.internal.Settings;
import dev.gyre.operators.internal.aggregate.AggregateCall;
import dev.gyre.operators.internal.aggregate.AggregateFunctions;
import dev.gyre.operators.internal.aggregate.NthFunction;
import dev.gyre.operators.internal.expression.Case;
import dev.gyre.operators.internal.expression.ColumnRef;
import dev.gyre.operators.internal.expression.Comparison;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Expressions;
import dev.gyre.operators.internal.expression.Literal;
import dev.gyre.operators.internal.function.Coercion;
import dev.gyre.operators.internal.function.FunctionRegistry;
import dev.gyre.operators.internal.over.Frame.Bound;
import dev.gyre.operators.internal.over.Frame.Kind;
import dev.gyre.operators.internal.over.timeline.DistinctNames;
import dev.gyre.operators.internal.over.timeline.Feature;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Spells window calls as aggregates over frames, and an expression that finishes each. So {@code lag(x, 2)} is the first
 * {@code x} of a frame of one row, and on a stream {@code row_number()} is a running count.
 *
 * <p>The output is computed from a row's own columns followed by its results: each group's features in turn, and then
 * the {@link #rankings}.
 */
final class FeaturePlan {
    private static final Literal ONE = new Literal(1L, DataType.BIGINT);
    private static final Frame EARLIER_TIMES = new Frame(
            Kind.RANGE,
            Bound.FIRST,
            Bound.preceding(new Literal(Duration.of(1, ChronoUnit.MICROS), DayTimeIntervalType.DAY_TO_SECOND)));

    private final int inputSize;
    private final boolean batch;
    private final FunctionRegistry functions;
    private final List<Result> results = new ArrayList<>();
    private final List<Group> groups = new ArrayList<>();
    private final List<AggregateCall> rankings = new ArrayList<>();
    private final List<Expression> output = new ArrayList<>();

    /** The features of one frame. */
    record Group(Frame frame, List<Feature> features) {}

    /** A feature, or if it has no frame a ranking. */
    public record Result(Feature feature, @Nullable Frame frame) {}

    /**
     * Plans the calls.
     *
     * @param inputSize the number of columns in the rows that the output is computed from, which start with the input's
     * @param names what each call's state is named by
     */
    FeaturePlan(OverSpec spec, int inputSize, Function<WindowCall, String> names, boolean batch, Settings settings) {
        this.inputSize = inputSize;
        this.batch = batch;
        functions = new FunctionRegistry(settings);
        DistinctNames distinct = new DistinctNames();
        Map<WindowCall, Expression> values = new HashMap<>();
        spec.calls().stream()
                .distinct()
                .forEach(call -> values.put(call, lower(call, distinct.add(names.apply(call)))));
        List<Result> ordered = arrange();
        IntStream.range(0, spec.input().size()).forEach(i -> output.add(ColumnRef.of(spec.input(), i)));
        for (WindowCall call : spec.calls()) {
            output.add(Expressions.remap(
                    Objects.requireNonNull(values.get(call)),
                    i -> i < inputSize ? i : inputSize + ordered.indexOf(results.get(i - inputSize))));
        }
    }

    List<Group> groups() {
        return groups;
    }

    /** The calls that a batch answers from a row's place in its partition. */
    List<AggregateCall> rankings() {
        return rankings;
    }

    int resultCount() {
        return results.size();
    }

    List<Expression> output() {
        return output;
    }

    /** Groups the features in the order of their names, so that reordering a select list changes no stored layout. */
    private List<Result> arrange() {
        Map<Object, List<Result>> byFrame = new LinkedHashMap<>();
        results.stream()
                .filter(result -> result.frame() != null)
                .sorted(Comparator.comparing(result -> result.feature().name()))
                .forEach(result -> byFrame.computeIfAbsent(
                                result.feature().countsDistinct() ? result : result.frame(),
                                unused -> new ArrayList<>())
                        .add(result));
        List<Result> ordered = new ArrayList<>();
        for (List<Result> group : byFrame.values()) {
            groups.add(new Group(
                    Objects.requireNonNull(group.get(0).frame()),
                    group.stream().map(Result::feature).toList()));
            ordered.addAll(group);
        }
        results.stream().filter(result -> result.frame() == null).forEach(result -> {
            rankings.add(result.feature().call());
            ordered.add(result);
        });
        return ordered;
    }

    private Expression lower(WindowCall window, String name) {
        AggregateCall call = window.function();
        WindowFunction function = call.definition() == null ? WindowFunction.named(call.name()) : null;
        if (function == null) {
            return feature(name, call, window.frame());
        }
        return switch (function) {
            case LAG, LEAD -> shifted(name, call, WindowFunction.rowsAhead(call));
            case NTH_VALUE -> feature(name, nth(call, WindowFunction.intArgument(call, 1), false), window.frame());
            default -> batch ? result(new Feature(name, call, false), null) : counted(name, function);
        };
    }

    private Expression counted(String name, WindowFunction function) {
        boolean dense = function == WindowFunction.DENSE_RANK;
        boolean rank = function == WindowFunction.RANK;
        Expression count = result(new Feature(name, count(), dense), rank ? EARLIER_TIMES : Frame.ROWS_SO_FAR);
        // A row that ties with one from before its feature was added has counted no time at all.
        Expression number =
                rank ? functions.resolve("+", count, ONE) : dense ? functions.resolve("greatest", count, ONE) : count;
        return Coercion.cast(number, DataType.INT);
    }

    private Expression shifted(String name, AggregateCall call, long rowsAhead) {
        Expression otherwise = call.arguments().get(2);
        if (rowsAhead == 0) {
            return call.arguments().get(0);
        }
        if (call.ignoreNulls()) {
            Frame side =
                    rowsAhead < 0 ? Frame.of(Kind.ROWS, Long.MIN_VALUE, -1) : Frame.of(Kind.ROWS, 1, Long.MAX_VALUE);
            Expression value = feature(name, nth(call, Math.abs(rowsAhead), rowsAhead < 0), side);
            return functions.resolve("coalesce", value, otherwise);
        }
        Frame row = Frame.of(Kind.ROWS, rowsAhead, rowsAhead);
        Expression value = feature(name, nth(call, 1, false), row);
        if (otherwise instanceof Literal literal && literal.value() == null) {
            return value;
        }
        Expression found = new Comparison(Comparison.Kind.EQUAL, feature(name + " exists", count(), row), ONE);
        return new Case(List.of(new Case.When(found, value)), otherwise);
    }

    private AggregateCall nth(AggregateCall call, long n, boolean fromEnd) {
        Expression value = call.arguments().get(0);
        return n == 1
                ? AggregateFunctions.resolve(
                        functions,
                        fromEnd ? "last" : "first",
                        List.of(value),
                        false,
                        call.ignoreNulls(),
                        null,
                        List.of())
                : NthFunction.call(value, n, fromEnd, call.ignoreNulls());
    }

    private AggregateCall count() {
        return AggregateFunctions.resolve(functions, "count", List.of(ONE), false, null, null, List.of());
    }

    private Expression feature(String name, AggregateCall call, Frame frame) {
        return result(new Feature(name, call, false), frame);
    }

    private Expression result(Feature feature, @Nullable Frame frame) {
        results.add(new Result(feature, frame));
        AggregateCall call = feature.call();
        return new ColumnRef(inputSize + results.size() - 1, call.sql(), call.type(), call.nullable());
    }
}
