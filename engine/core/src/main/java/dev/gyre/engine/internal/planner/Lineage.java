package dev.gyre.engine.internal.planner;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.gyre.engine.internal.plan.Aggregate;
import dev.gyre.engine.internal.plan.Expand;
import dev.gyre.engine.internal.plan.Generate;
import dev.gyre.engine.internal.plan.Join;
import dev.gyre.engine.internal.plan.Over;
import dev.gyre.engine.internal.plan.Plan;
import dev.gyre.engine.internal.plan.ProcessWithState;
import dev.gyre.engine.internal.plan.Project;
import dev.gyre.engine.internal.plan.Scan;
import dev.gyre.engine.internal.plan.SessionWindow;
import dev.gyre.engine.internal.plan.TimeWindow;
import dev.gyre.engine.internal.plan.Union;
import dev.gyre.operators.internal.Names;
import dev.gyre.operators.internal.aggregate.AggregateCall;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Expressions;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Spells each column of a plan in terms of the sources' columns, which is how state is named. */
final class Lineage {
    /** Longer texts end in a digest, or a chain of projections could double them at every step. */
    private static final int LONGEST_TEXT = 240;

    private final IdentityHashMap<Plan, List<String>> known = new IdentityHashMap<>();

    String of(Plan input, Expression value) {
        List<String> columns = columns(input);
        return shorten(Expressions.canonical(value, column -> columns.get(column.index())));
    }

    String of(Plan input, AggregateCall call) {
        return shorten(call.canonical(value -> of(input, value)));
    }

    /** A short text that differs for different texts, and is the same in every release. */
    static String digest(String text) {
        return Long.toHexString(UUID.nameUUIDFromBytes(text.getBytes(UTF_8)).getMostSignificantBits());
    }

    private List<String> columns(Plan plan) {
        if (!known.containsKey(plan)) {
            // From the sources up, so that a tall plan takes no tall stack.
            for (Plan step : Plans.steps(plan)) {
                if (!known.containsKey(step)) {
                    known.put(step, find(step).map(Lineage::shorten).toList());
                }
            }
        }
        return requireNonNull(known.get(plan));
    }

    private Stream<String> find(Plan plan) {
        if (plan instanceof Scan || plan instanceof ProcessWithState) {
            return plan.schema().fieldNames().stream().map(name -> Names.quote(name.toLowerCase(Locale.ROOT)));
        }
        Plan input = plan.inputs().get(0);
        if (plan instanceof Project project) {
            return all(input, project.expressions());
        }
        if (plan instanceof Aggregate aggregate) {
            return Stream.concat(
                    all(input, aggregate.keys()), aggregate.calls().stream().map(call -> of(input, call)));
        }
        if (plan instanceof Expand expand) {
            return IntStream.range(0, expand.schema().size())
                    .mapToObj(i -> anyOf(expand.projections().stream().map(columns -> of(input, columns.get(i)))));
        }
        if (plan instanceof Union union) {
            return IntStream.range(0, columns(input).size())
                    .mapToObj(i -> anyOf(union.inputs().stream()
                            .map(branch -> columns(branch).get(i))));
        }
        return Stream.concat(columns(input).stream(), added(plan, input));
    }

    /** The columns that a step puts after those of its first input. */
    private Stream<String> added(Plan plan, Plan input) {
        if (plan instanceof TimeWindow window) {
            return Stream.of("window(%s, %d, %d, %d)"
                    .formatted(
                            of(input, window.time()),
                            window.lengthMicros(),
                            window.slideMicros(),
                            window.offsetMicros()));
        }
        if (plan instanceof SessionWindow window) {
            return Stream.of(
                    "session_window(%s, %s)".formatted(of(input, window.time()), of(input, window.gapMicros())));
        }
        if (plan instanceof Generate generate) {
            String source =
                    generate.kind().name().toLowerCase(Locale.ROOT) + "(" + of(input, generate.collection()) + ")";
            return IntStream.range(0, generate.generated().size()).mapToObj(i -> source + "[" + i + "]");
        }
        if (plan instanceof Over over) {
            String partition = all(input, over.partitionBy()).collect(Collectors.joining(", "));
            return over.calls().stream()
                    .map(call -> "%s OVER (PARTITION BY %s %s)"
                            .formatted(
                                    of(input, call.function()),
                                    partition,
                                    call.frame().sql()));
        }
        int inherited = columns(input).size();
        if (plan instanceof Join join) {
            return columns(join.right()).stream().limit(plan.schema().size() - inherited);
        }
        return plan.schema().fieldNames().stream().skip(inherited);
    }

    private Stream<String> all(Plan input, List<Expression> values) {
        return values.stream().map(value -> of(input, value));
    }

    private static String anyOf(Stream<String> alternatives) {
        return alternatives.distinct().sorted().collect(Collectors.joining(" | "));
    }

    private static String shorten(String text) {
        return text.length() <= LONGEST_TEXT ? text : text.substring(0, LONGEST_TEXT / 2) + "...#" + digest(text);
    }
}
