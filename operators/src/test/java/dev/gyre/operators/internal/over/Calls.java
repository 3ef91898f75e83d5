package dev.gyre.operators.internal.over;

import dev.gyre.api.DataType;
import dev.gyre.api.DayTimeIntervalType;
import dev.gyre.operators.internal.aggregate.AggregateCall;
import dev.gyre.operators.internal.aggregate.AggregateFunctions;
import dev.gyre.operators.internal.expression.Comparison;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Literal;
import dev.gyre.operators.internal.expression.SortKey;
import dev.gyre.operators.internal.over.Frame.Bound;
import dev.gyre.operators.internal.over.Frame.Kind;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;

/** Window calls over {@link Payment}s, each with the plainest Java that computes it from the rows of its frame. */
final class Calls {
    static final long ALL = Long.MAX_VALUE;
    static final List<SortKey> BY_TIME = List.of(new SortKey(Payment.TIME, true, true));

    /** A frame from so far back to so far back, in rows or microseconds. */
    record Extent(Kind kind, long start, long end) {
        Frame frame() {
            return new Frame(kind, bound(start), bound(end));
        }

        private Bound bound(long back) {
            if (kind == Kind.ROWS || back == 0 || back == ALL) {
                return Bound.of(back == ALL ? Long.MIN_VALUE : -back);
            }
            return Bound.preceding(
                    new Literal(Duration.of(back, ChronoUnit.MICROS), DayTimeIntervalType.DAY_TO_SECOND));
        }
    }

    /** The call is ordered if the order of its rows shows in its result. */
    record Call(WindowCall window, Extent extent, boolean ordered, Function<List<Payment>, Object> naive) {}

    private Calls() {}

    static Extent rows(long start, long end) {
        return new Extent(Kind.ROWS, start, end);
    }

    static Extent range(long start, long end) {
        return new Extent(Kind.RANGE, start, end);
    }

    static Call count(Extent extent) {
        return over(extent, aggregate("count", new Literal(1, DataType.INT)), false, rows -> (long) rows.size());
    }

    static Call sum(Extent extent) {
        return over(
                extent,
                aggregate("sum", Payment.CENTS),
                false,
                rows -> present(rows, Payment::cents).reduce(Long::sum).orElse(null));
    }

    /** An aggregate of doubles. It has no naive form, whose last bits would differ. */
    static Call inexact(String function, Extent extent) {
        return over(extent, aggregate(function, Payment.AMOUNT), false, null);
    }

    static Call distinctShops(Extent extent) {
        AggregateCall call = AggregateFunctions.resolve("count", List.of(Payment.SHOP), true, null, null, List.of());
        return over(
                extent,
                call,
                false,
                rows -> present(rows, Payment::shop).distinct().count());
    }

    static Call rowNumber() {
        return special(rows(ALL, 0), WindowFunction.ROW_NUMBER, false, false, List::size);
    }

    static Call lag(int back) {
        return special(
                rows(back, back),
                WindowFunction.LAG,
                false,
                true,
                rows -> rows.isEmpty() ? "none" : rows.get(0).shop(),
                Payment.SHOP,
                number(back),
                new Literal("none", DataType.STRING));
    }

    /** Every kind of aggregate, over one frame. */
    static List<Call> aggregates(Extent extent) {
        Expression positive = new Comparison(Comparison.Kind.GREATER, Payment.CENTS, new Literal(0L, DataType.BIGINT));
        Function<List<Payment>, List<Payment>> positives = rows -> rows.stream()
                .filter(row -> row.cents() != null && row.cents() > 0)
                .toList();
        AggregateCall second = WindowFunction.NTH_VALUE.resolve(List.of(Payment.CENTS, number(2)), false, true, null);
        return List.of(
                count(extent),
                sum(extent),
                distinctShops(extent),
                over(
                        extent,
                        aggregate("max", Payment.SHOP),
                        false,
                        rows -> present(rows, Payment::shop)
                                .max(String::compareTo)
                                .orElse(null)),
                over(
                        extent,
                        aggregate("min", Payment.AMOUNT),
                        false,
                        rows -> present(rows, Payment::amount)
                                .min(Double::compare)
                                .orElse(null)),
                over(
                        extent,
                        aggregate("first", Payment.CENTS),
                        true,
                        rows -> rows.isEmpty() ? null : rows.get(0).cents()),
                over(
                        extent,
                        aggregate("collect_list", Payment.CENTS),
                        true,
                        rows -> present(rows, Payment::cents).toList()),
                over(
                        extent,
                        second,
                        true,
                        rows -> present(rows, Payment::cents)
                                .skip(1)
                                .findFirst()
                                .orElse(null)),
                over(
                        extent,
                        AggregateFunctions.resolve("last", List.of(Payment.SHOP), false, true, positive, List.of()),
                        true,
                        rows -> present(positives.apply(rows), Payment::shop)
                                .reduce((a, b) -> b)
                                .orElse(null)),
                over(
                        extent,
                        AggregateFunctions.resolve("count", List.of(Payment.AMOUNT), true, null, positive, List.of()),
                        false,
                        rows -> present(positives.apply(rows), Payment::amount)
                                .distinct()
                                .count()));
    }

    /** The functions with frames of their own. */
    static List<Call> specials() {
        return List.of(
                rowNumber(),
                lag(1),
                lag(70),
                special(range(ALL, 1), WindowFunction.RANK, false, false, rows -> rows.size() + 1),
                special(rows(ALL, 0), WindowFunction.DENSE_RANK, false, true, rows ->
                        (int) rows.stream().map(Payment::time).distinct().count()),
                special(
                        rows(ALL, 1),
                        WindowFunction.LAG,
                        true,
                        true,
                        rows -> {
                            List<String> shops = present(rows, Payment::shop).toList();
                            return shops.size() < 3 ? null : shops.get(shops.size() - 3);
                        },
                        Payment.SHOP,
                        number(3)));
    }

    static AggregateCall aggregate(String name, Expression argument) {
        return AggregateFunctions.resolve(name, List.of(argument), false, null, null, List.of());
    }

    static Call over(Extent extent, AggregateCall call, boolean ordered, Function<List<Payment>, Object> naive) {
        return new Call(WindowCall.of(call, BY_TIME, extent.frame()), extent, ordered, naive);
    }

    private static Call special(
            Extent extent,
            WindowFunction function,
            boolean ignoreNulls,
            boolean ordered,
            Function<List<Payment>, Object> naive,
            Expression... arguments) {
        AggregateCall call = function.resolve(List.of(arguments), false, ignoreNulls, null);
        return new Call(WindowCall.of(call, BY_TIME, null), extent, ordered, naive);
    }

    private static Literal number(int value) {
        return new Literal(value, DataType.INT);
    }

    private static <T> Stream<T> present(List<Payment> rows, Function<Payment, T> column) {
        return rows.stream().map(column).filter(Objects::nonNull);
    }
}
