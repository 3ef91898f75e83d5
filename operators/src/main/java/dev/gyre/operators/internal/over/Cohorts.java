package dev.gyre.operators.internal.over;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gyre.api.StructField;
import dev.gyre.api.StructType;
import dev.gyre.checkpoint.internal.state.StateCursor;
import dev.gyre.checkpoint.internal.state.StateTable;
import dev.gyre.operators.internal.Operator;
import dev.gyre.operators.internal.codegen.Projection;
import dev.gyre.operators.internal.expression.ColumnRef;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.stateful.KeyedLookup;
import dev.gyre.operators.internal.stateful.OperatorContext;
import dev.gyre.operators.internal.stateful.StatefulOperator;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;

/**
 * The {@code OVER} windows of one step, of which some were added later and filled from history. Those cannot share the rows of the
 * older ones, which would then count the history too. So each such cohort has a {@link StreamingOver} of its own, and a row passes
 * through all of them.
 *
 * <pre>
 * cohorts | name of a call | number of its cohort: 4 |      for all but cohort 0
 * </pre>
 */
public final class Cohorts implements StatefulOperator {
    private final StatefulOperator[] chain;

    /** A plain {@link StreamingOver}, unless some of its calls have been filled or are about to be. */
    public static StatefulOperator create(StreamingOver.Spec spec, OperatorContext context, Operator next) {
        StateTable stored = context.layoutTable("cohorts");
        if (stored.rows() == 0 && context.partsToFill().isEmpty()) {
            return plain(spec, context, next);
        }
        NavigableMap<Integer, List<WindowCall>> cohorts = assign(spec, stored, context);
        return cohorts.lastKey() == 0
                ? plain(spec, context, next)
                : context.own(StatefulOperator.class, Cohorts.class, spec, cohorts, context, next);
    }

    private static StatefulOperator plain(StreamingOver.Spec spec, OperatorContext context, Operator next) {
        return context.own(StatefulOperator.class, StreamingOver.class, spec, context, next);
    }

    private static NavigableMap<Integer, List<WindowCall>> assign(
            StreamingOver.Spec spec, StateTable stored, OperatorContext context) {
        StateCursor cursor = stored.cursor();
        Map<String, Integer> numbers = new HashMap<>();
        for (cursor.scan(); cursor.next(); ) {
            numbers.put(
                    cursor.key().getStringWithoutLengthUtf8(0, cursor.key().capacity()),
                    cursor.value().getInt(0));
        }
        int newest = numbers.values().stream().reduce(0, Math::max) + 1;
        context.partsToFill().forEach(name -> numbers.put(name, newest));
        stored.clear();
        List<WindowCall> calls = spec.over().calls();
        List<String> names = context.compiler()
                .once(() -> calls.stream().map(spec.callNames()).toList());
        NavigableMap<Integer, List<WindowCall>> cohorts = new TreeMap<>();
        for (int call = 0; call < calls.size(); call++) {
            int number = numbers.getOrDefault(names.get(call), 0);
            cohorts.computeIfAbsent(number, _ignored -> new ArrayList<>()).add(calls.get(call));
            if (number != 0) {
                UnsafeBuffer name = new UnsafeBuffer(names.get(call).getBytes(UTF_8));
                cursor.findOrCreate(name, 0, name.capacity(), Integer.BYTES);
                cursor.value().putInt(0, number);
            }
        }
        return cohorts;
    }

    public Cohorts(
            StreamingOver.Spec spec,
            NavigableMap<Integer, List<WindowCall>> cohorts,
            OperatorContext context,
            Operator next) {
        OverSpec over = spec.over();
        List<WindowCall> appended =
                cohorts.values().stream().flatMap(List::stream).toList();
        Projection inOrder = context.compiler()
                .once(() -> context.compiler().projection(inOrderOfCalls(over, appended)))
                .create(context.rows());
        Operator rest = row -> next.onRow(inOrder.apply(row));
        chain = new StatefulOperator[cohorts.size()];
        int link = chain.length;
        int callsBefore = appended.size();
        for (Map.Entry<Integer, List<WindowCall>> cohort :
                cohorts.descendingMap().entrySet()) {
            callsBefore -= cohort.getValue().size();
            OverSpec own = new OverSpec(
                    withColumns(over.input(), appended.subList(0, callsBefore)),
                    over.partitionBy(),
                    over.orderBy(),
                    cohort.getValue());
            link--;
            chain[link] = plain(
                    new StreamingOver.Spec(
                            own,
                            spec.order(),
                            spec.watermarked(),
                            spec.stateTtlMicros(),
                            spec.callNames(),
                            spec.valueNames()),
                    context.inner(cohort.getKey() == 0 ? "" : "cohort " + cohort.getKey() + "/", link == 0),
                    rest);
            rest = chain[link];
        }
    }

    private static StructType withColumns(StructType input, List<WindowCall> calls) {
        Stream<StructField> results = calls.stream()
                .map(call ->
                        new StructField(call.function().name(), call.function().type()));
        return new StructType(Stream.concat(input.fields().stream(), results).toList());
    }

    private static List<Expression> inOrderOfCalls(OverSpec over, List<WindowCall> appended) {
        StructType all = withColumns(over.input(), appended);
        int inherited = over.input().size();
        return IntStream.concat(
                        IntStream.range(0, inherited),
                        over.calls().stream().mapToInt(call -> inherited + appended.indexOf(call)))
                .<Expression>mapToObj(column -> ColumnRef.of(all, column))
                .toList();
    }

    @Override
    public void onRow(BinaryRow row) {
        chain[0].onRow(row);
    }

    @Override
    public void onWatermark(long eventTimeMicros) {
        for (StatefulOperator cohort : chain) {
            cohort.onWatermark(eventTimeMicros);
        }
    }

    @Override
    public @Nullable KeyedLookup lookup() {
        return chain[0].lookup();
    }

    @Override
    public int doWork() {
        int work = 0;
        for (StatefulOperator cohort : chain) {
            work += cohort.doWork();
        }
        return work;
    }

    @Override
    public long stateRows() {
        return sum(StatefulOperator::stateRows);
    }

    @Override
    public long stateBytes() {
        return sum(StatefulOperator::stateBytes);
    }

    @Override
    public long updatedRows() {
        return sum(StatefulOperator::updatedRows);
    }

    @Override
    public long removedRows() {
        return sum(StatefulOperator::removedRows);
    }

    private long sum(ToLongFunction<StatefulOperator> measure) {
        long sum = 0;
        for (StatefulOperator cohort : chain) {
            sum += measure.applyAsLong(cohort);
        }
        return sum;
    }
}
