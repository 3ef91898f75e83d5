package dev.gyre.operators.internal.aggregate;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gyre.api.StructType;
import dev.gyre.operators.internal.Settings;
import dev.gyre.operators.internal.aggregate.accumulator.Cell;
import dev.gyre.operators.internal.expression.ColumnRef;
import dev.gyre.operators.internal.row.RowWriter;
import dev.gyre.operators.internal.row.Values;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class AccumulatorsTest {
    @Test
    void manyCallsShareOneCell() {
        StructType schema = StructType.fromDDL("x DOUBLE");
        List<AggregateCall> calls = IntStream.range(0, 30)
                .mapToObj(i -> AggregateFunctions.resolve(
                        i % 2 == 0 ? "count" : "sum", List.of(ColumnRef.of(schema, 0)), false, null, null, List.of()))
                .toList();
        Accumulators accumulators = Accumulators.compile(calls, new Arguments(), Settings.DEFAULT);
        Cell cell = new Cell().clear(accumulators.fixedBytes());
        for (Double x : Arrays.asList(1.5, null, 2.0)) {
            accumulators.add(cell, Values.row(schema, Collections.singletonList(x)));
        }
        RowWriter out = new RowWriter(30, 1000).reset();
        accumulators.write(cell, out, 0);
        assertThat(out.row().getLong(28)).isEqualTo(2);
        assertThat(out.row().getDouble(29)).isEqualTo(3.5);
    }
}
