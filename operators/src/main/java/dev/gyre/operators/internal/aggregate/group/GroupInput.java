package dev.gyre.operators.internal.aggregate.group;

import dev.gyre.operators.internal.aggregate.Accumulators;
import dev.gyre.operators.internal.aggregate.Arguments;
import dev.gyre.operators.internal.codegen.Compiled;
import dev.gyre.operators.internal.codegen.ExpressionCompiler;
import dev.gyre.operators.internal.codegen.Projection;
import dev.gyre.operators.internal.expression.ColumnRef;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.Layout;
import dev.gyre.operators.internal.stateful.OperatorContext;
import java.util.List;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Computes what an aggregate needs of each row: its key, and the arguments of its calls. Either may fail. */
public final class GroupInput {
    private final GroupKey key;
    private final @Nullable Projection projection;
    private final Accumulators accumulators;
    private final int timeColumn;
    private final int argumentCount;
    private final List<Integer> columnsRead;
    private final boolean readsTail;

    private record Compilation(
            Accumulators accumulators,
            @Nullable Compiled<Projection> projection,
            int timeColumn,
            int argumentCount,
            List<Integer> columnsRead,
            boolean readsTail) {}

    /** The time is one more value that the operator itself reads. */
    public GroupInput(Grouping grouping, @Nullable Expression time, OperatorContext context) {
        Compilation compiled = context.compiler().once(() -> compile(grouping, time, context));
        accumulators = compiled.accumulators;
        projection = compiled.projection == null ? null : compiled.projection.create(context.rows());
        timeColumn = compiled.timeColumn;
        argumentCount = compiled.argumentCount;
        columnsRead = compiled.columnsRead;
        readsTail = compiled.readsTail;
        key = new GroupKey(grouping.keys(), context);
    }

    private static Compilation compile(Grouping grouping, @Nullable Expression time, OperatorContext context) {
        ExpressionCompiler compiler = context.compiler();
        List<Expression> read = Accumulators.inputs(grouping.calls(), context.settings(), compiler);
        // Plain columns are read where they lie.
        boolean inPlace = Stream.concat(read.stream(), Stream.ofNullable(time)).allMatch(ColumnRef.class::isInstance);
        Arguments projected = new Arguments();
        ToIntFunction<Expression> columnOf = inPlace ? value -> ((ColumnRef) value).index() : projected;
        Accumulators accumulators = Accumulators.compile(grouping.calls(), columnOf, context.settings(), compiler);
        List<Integer> columnsRead = read.stream().map(columnOf::applyAsInt).toList();
        int timeColumn = time == null ? -1 : columnOf.applyAsInt(time);
        return new Compilation(
                accumulators,
                inPlace ? null : compiler.projection(projected.expressions()),
                timeColumn,
                inPlace ? grouping.input().size() : projected.expressions().size(),
                columnsRead,
                read.stream().anyMatch(value -> Layout.of(value.type()) == Layout.SLICE));
    }

    public Accumulators accumulators() {
        return accumulators;
    }

    public GroupKey key() {
        return key;
    }

    /** What the accumulators read, valid for as long as the row is and until the next call. */
    public BinaryRow arguments(BinaryRow row) {
        return projection == null ? row : projection.apply(row);
    }

    /** Whether the key and all arguments are plain columns, which cannot fail. */
    public boolean readsInPlace() {
        return projection == null && key.isColumn();
    }

    /** The number of fields of the {@link #arguments}. */
    int argumentCount() {
        return argumentCount;
    }

    /** Whether the accumulators read anything from the tail of the {@link #arguments}. */
    boolean readsTail() {
        return readsTail;
    }

    /** The offsets in the {@link #arguments} of the slots that the accumulators read, and of their null bits. */
    int[] wordsRead() {
        int firstSlot = BinaryRow.fixedBytes(argumentCount) - argumentCount * Long.BYTES;
        return columnsRead.stream()
                .flatMapToInt(column -> IntStream.of(column / Long.SIZE * Long.BYTES, firstSlot + column * Long.BYTES))
                .distinct()
                .toArray();
    }

    /** Where in the {@link #arguments} the time lies. */
    public int timeColumn() {
        return timeColumn;
    }
}
