package dev.gyre.operators.internal.aggregate;

import dev.gyre.operators.internal.RejectedRows;
import dev.gyre.operators.internal.RowContext;
import dev.gyre.operators.internal.Settings;
import dev.gyre.operators.internal.aggregate.AggregateFunction.Trait;
import dev.gyre.operators.internal.aggregate.accumulator.Accumulator;
import dev.gyre.operators.internal.aggregate.accumulator.Operand;
import dev.gyre.operators.internal.aggregate.collect.Distinct;
import dev.gyre.operators.internal.codegen.ExpressionCompiler;
import dev.gyre.operators.internal.expression.Case;
import dev.gyre.operators.internal.expression.ColumnRef;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Expressions;
import dev.gyre.operators.internal.expression.Literal;
import dev.gyre.operators.internal.expression.Struct;
import dev.gyre.operators.internal.expression.Types;
import dev.gyre.operators.internal.function.FunctionRegistry;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.ToIntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Tells a new accumulator where its arguments lie, and notes which rows it is not to be given. */
public final class Binding {
    private final AggregateCall call;
    private final ToIntFunction<Expression> rowColumns;
    private final Settings settings;
    private final ExpressionCompiler compiler;
    private final Set<String> conditions = new LinkedHashSet<>();

    /** Under {@code DISTINCT}, the fields of the structs that the accumulator reads in place of rows. */
    private @Nullable Arguments distinctFields;

    Binding(AggregateCall call, ToIntFunction<Expression> rowColumns, Settings settings, ExpressionCompiler compiler) {
        this.call = call;
        this.rowColumns = rowColumns;
        this.settings = settings;
        this.compiler = compiler;
    }

    static Struct struct(List<Expression> fields) {
        return Struct.of(
                IntStream.range(0, fields.size()).mapToObj(i -> "field" + i).toList(), fields);
    }

    Accumulator bind() {
        AggregateFunction function = Objects.requireNonNull(call.definition(), () -> call.name() + " is no aggregate.");
        if (call.filter() != null) {
            conditions.add("row.getBoolean(" + rowColumns.applyAsInt(call.filter()) + ")");
        }
        if (!call.distinct() || function.traits().contains(Trait.OWN_DISTINCT)) {
            return function.factory().apply(this);
        }
        Arguments fields = new Arguments();
        call.arguments().stream()
                .filter(argument -> !Expressions.isConstant(argument))
                .forEach(fields::applyAsInt);
        distinctFields = fields;
        Accumulator inner = function.factory().apply(this);
        distinctFields = null;
        return new Distinct(comparable(struct(fields.expressions())), inner);
    }

    /** The Java condition for {@code row} to count. A null's slot is zero, and so reads as false. */
    String guard() {
        return conditions.isEmpty() ? "true" : String.join(" && ", conditions);
    }

    AggregateCall call() {
        return call;
    }

    boolean isRehearsal() {
        return compiler.isRehearsal();
    }

    int maxBytes() {
        return settings.maxRowBytes();
    }

    Expression argument(int index) {
        return call.arguments().get(index);
    }

    @Nullable
    Object constant(int index) {
        return compiler.evaluate(argument(index)).value();
    }

    Number number(int index) {
        return (Number) Objects.requireNonNull(constant(index));
    }

    Expression function(String name, Expression argument) {
        return new FunctionRegistry(settings).resolve(name, argument);
    }

    /** The column of a value. Rows in which it is null are skipped. */
    int column(Expression value) {
        skipNulls(value);
        return columnWithNulls(value);
    }

    Operand operand(Expression value) {
        return new Operand(columnWithNulls(value), value.type());
    }

    /** An operand whose bytes are equal whenever its values are. */
    Operand comparable(Expression value) {
        if (!Types.contains(value.type(), Types::isFloatingPoint)) {
            return operand(value);
        }
        ColumnRef column = new ColumnRef(columnWithNulls(value), "value", value.type(), true);
        return new Operand(compiler.key(List.of(column)).create(new RowContext(0, RejectedRows.FAIL)), value.type());
    }

    void skipNulls(Expression value) {
        if (value.nullable()) {
            conditions.add("!row.isNull(" + rowColumn(value) + ")");
        } else if (Expressions.canFail(value)) {
            rowColumn(value);
        }
    }

    void onlyIf(Expression condition) {
        conditions.add("row.getBoolean(" + rowColumn(condition) + ")");
    }

    private int columnWithNulls(Expression value) {
        return distinctFields == null ? rowColumn(value) : distinctFields.applyAsInt(value);
    }

    private int rowColumn(Expression value) {
        return rowColumns.applyAsInt(filtered(value, call.filter()));
    }

    /** A value that is computed only for the rows that pass a filter, if on the others it might fail. */
    public static Expression filtered(Expression value, @Nullable Expression filter) {
        return filter == null || !Expressions.canFail(value)
                ? value
                : new Case(List.of(new Case.When(filter, value)), new Literal(null, value.type()));
    }
}
