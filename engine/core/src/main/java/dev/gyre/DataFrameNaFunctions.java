package dev.gyre;

import dev.gyre.api.DataType;
import dev.gyre.api.GyreException;
import dev.gyre.engine.internal.session.Reshaping;
import dev.gyre.engine.internal.sql.Position;
import dev.gyre.engine.internal.sql.Term;
import dev.gyre.operators.internal.expression.ColumnRef;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Drops, fills and replaces missing values: nulls and NaN. Where no column is named, all are meant. */
public final class DataFrameNaFunctions {
    private final DataFrame input;

    DataFrameNaFunctions(DataFrame input) {
        this.input = input;
    }

    /** The rows that miss no value. */
    public DataFrame drop() {
        return drop("any");
    }

    public DataFrame drop(String[] columns) {
        return drop("any", columns);
    }

    /** Drops the rows that miss {@code "any"} value, or {@code "all"}. */
    public DataFrame drop(String how) {
        return drop(how, new String[0]);
    }

    public DataFrame drop(String how, String[] columns) {
        return switch (how.toLowerCase(Locale.ROOT)) {
            case "any" -> input.filter(present(columns).stream().reduce(Functions.lit(true), Column::and));
            case "all" -> input.filter(present(columns).stream().reduce(Functions.lit(false), Column::or));
            default ->
                throw new GyreException(
                        "INVALID_PARAMETER_VALUE", "drop takes \"any\" or \"all\", not \"%s\".".formatted(how));
        };
    }

    /** The rows that have at least so many values. */
    public DataFrame drop(int minNonNulls) {
        return drop(minNonNulls, new String[0]);
    }

    public DataFrame drop(int minNonNulls, String[] columns) {
        Column tests = Functions.array(present(columns).toArray(Column[]::new));
        return input.filter(
                Functions.size(Column.call("array_remove", tests, false)).geq(minNonNulls));
    }

    /** Fills the columns of the value's kind: numeric, string or boolean. */
    public DataFrame fill(long value, String... columns) {
        return fill(value, columns, Types::isNumeric);
    }

    public DataFrame fill(double value, String... columns) {
        return fill(value, columns, Types::isNumeric);
    }

    public DataFrame fill(String value, String... columns) {
        return fill(value, columns, DataType.STRING::equals);
    }

    public DataFrame fill(boolean value, String... columns) {
        return fill(value, columns, DataType.BOOLEAN::equals);
    }

    /** Fills each named column with its own value. */
    public DataFrame fill(Map<String, ?> values) {
        DataFrame result = input;
        for (Map.Entry<String, ?> entry : values.entrySet()) {
            result = result.na().fill(entry.getValue(), new String[] {entry.getKey()}, type -> true);
        }
        return result;
    }

    /** Replaces each of the map's keys by its value, in the columns of their kind. {@code "*"} names all columns. */
    public DataFrame replace(String column, Map<?, ?> replacements) {
        return replace(column.equals("*") ? new String[0] : new String[] {column}, replacements);
    }

    public DataFrame replace(String[] columns, Map<?, ?> replacements) {
        return rewrite(columns, (column, type) -> {
            List<Term> branches = new ArrayList<>();
            replacements.forEach((from, to) -> {
                if (from instanceof Number
                        ? Types.isNumeric(type)
                        : from instanceof Boolean ? type == DataType.BOOLEAN : type == DataType.STRING) {
                    branches.addAll(
                            Column.terms(column.equalTo(from), Functions.lit(to).cast(type)));
                }
            });
            return branches.isEmpty() ? null : new Column(new Term.Case(null, branches, column.term(), Position.NONE));
        });
    }

    private DataFrame fill(@Nullable Object value, String[] columns, Predicate<DataType> applies) {
        return rewrite(
                columns,
                (column, type) -> applies.test(type)
                        ? Functions.coalesce(
                                withoutNaN(column, type), Functions.lit(value).cast(type))
                        : null);
    }

    /** Replaces the named columns for which the change gives something. */
    private DataFrame rewrite(String[] names, BiFunction<Column, DataType, @Nullable Column> change) {
        Set<Expression> chosen = Set.copyOf(columns(names));
        List<Column> items = new ArrayList<>();
        for (ColumnRef reference : columns(new String[0])) {
            Column column = new Column(new Term.Typed(reference));
            Column changed = chosen.contains(reference) ? change.apply(column, reference.type()) : null;
            items.add(changed == null ? column : changed.as(reference.name()));
        }
        return input.select(items.toArray(Column[]::new));
    }

    private List<Column> present(String[] names) {
        return columns(names).stream()
                .map(column -> withoutNaN(new Column(new Term.Typed(column)), column.type())
                        .isNotNull())
                .toList();
    }

    private List<ColumnRef> columns(String[] names) {
        return Reshaping.columns(input.table(), List.of(names));
    }

    private static Column withoutNaN(Column column, DataType type) {
        return Types.isFloatingPoint(type) ? Functions.when(Functions.not(column.isNaN()), column) : column;
    }
}
