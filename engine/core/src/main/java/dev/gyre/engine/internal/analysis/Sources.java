package dev.gyre.engine.internal.analysis;

import dev.gyre.api.DataType;
import dev.gyre.api.GyreException;
import dev.gyre.api.StructField;
import dev.gyre.api.StructType;
import dev.gyre.connector.Options;
import dev.gyre.engine.internal.plan.Expand;
import dev.gyre.engine.internal.plan.LocalRelation;
import dev.gyre.engine.internal.plan.Plan;
import dev.gyre.engine.internal.plan.Scan;
import dev.gyre.engine.internal.session.Catalog;
import dev.gyre.engine.internal.session.RangeRelation;
import dev.gyre.engine.internal.session.Session;
import dev.gyre.engine.internal.sql.Query;
import dev.gyre.engine.internal.sql.Term;
import dev.gyre.operators.internal.codegen.ExpressionCompiler;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Expressions;
import dev.gyre.operators.internal.expression.Literal;
import dev.gyre.operators.internal.function.Coercion;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tables that read no other: named ones, paths and {@code VALUES}. */
record Sources(Environment environment) {
    private static final int MOST_RANGE_ARGUMENTS = 4;

    /** Cells that are not literals are compiled, and one class holds only so many constants. */
    private static final int CELLS_PER_CLASS = 500;

    Table named(Query.Named named) {
        List<String> parts = named.name().parts();
        String name = String.join(".", parts);
        Session session = environment.session();
        Table common = environment.commonTables().get(name.toLowerCase(Locale.ROOT));
        Catalog.Entry entry = environment.catalog().find(name);
        Table table;
        if (common != null) {
            table = common;
        } else if (entry != null) {
            table = Table.of(entry.read(named.stream(), named.options())).as(parts);
        } else if (session.warehouse().holds(parts)) {
            table = Table.of(session.warehouse().table(parts).read(named.stream(), named.options()))
                    .as(parts);
        } else if (parts.size() == 2 && session.hasConnector(parts.get(0))) {
            Options options = named.options().with("path", parts.get(1));
            table = Table.of(new Scan(session.relation(parts.get(0), null, options, named.stream())))
                    .as(parts);
        } else {
            throw session.catalog()
                    .notFound(
                            name,
                            Stream.concat(
                                            environment.commonTables().keySet().stream(),
                                            session.warehouse().names().stream())
                                    .toList());
        }
        if (named.stream() && !table.plan().streaming()) {
            throw new GyreException(
                    "INVALID_STREAMING_RELATION",
                    "%s is static, so it cannot be read as a stream. Leave out STREAM.".formatted(name));
        }
        return table;
    }

    Table values(List<List<Term>> written) {
        if (written.equals(Query.Values.ONE_EMPTY_ROW.rows())) {
            return Table.ONE_EMPTY_ROW;
        }
        TermResolver terms = TermResolver.withoutColumns(environment);
        List<List<Expression>> rows = written.stream().map(terms::resolveAll).toList();
        if (!terms.deferrals().isEmpty()) {
            throw new GyreException(
                    "INVALID_INLINE_TABLE.CANNOT_EVALUATE_EXPRESSION_IN_INLINE_TABLE",
                    "VALUES cannot hold aggregates, windows or subqueries. Use SELECT.");
        }
        StructType schema = schema(rows);
        List<Expression> cells = new ArrayList<>();
        for (List<Expression> row : rows) {
            for (int i = 0; i < schema.size(); i++) {
                cells.add(Coercion.implicitCast(row.get(i), schema.field(i).dataType()));
            }
        }
        return Table.of(
                cells.stream().allMatch(Expressions::isConstant)
                        ? constantRows(schema, cells)
                        : computedRows(schema, cells));
    }

    private static StructType schema(List<List<Expression>> rows) {
        int width = rows.get(0).size();
        for (int row = 0; row < rows.size(); row++) {
            if (rows.get(row).size() != width) {
                throw new GyreException(
                        "INVALID_INLINE_TABLE.NUM_COLUMNS_MISMATCH",
                        "Row %d of VALUES has %d values, but the first has %d."
                                .formatted(row + 1, rows.get(row).size(), width));
            }
        }
        List<StructField> fields = new ArrayList<>();
        for (int i = 0; i < width; i++) {
            int column = i;

            List<Expression> cells = rows.stream().map(row -> row.get(column)).toList();
            DataType type = DataType.VOID;
            for (Expression cell : cells) {
                DataType common = Coercion.commonTypeWithoutStrings(type, cell.type());
                if (common == null) {
                    throw new GyreException(
                            "INVALID_INLINE_TABLE.INCOMPATIBLE_TYPES_IN_INLINE_TABLE",
                            "Column %d of VALUES mixes %s and %s. Cast its values to one type."
                                    .formatted(i + 1, type.sql(), cell.type().sql()));
                }
                type = common;
            }
            fields.add(new StructField("col" + (i + 1), type, Expressions.anyNullable(cells)));
        }
        return new StructType(fields);
    }

    private Plan constantRows(StructType schema, List<Expression> cells) {
        ExpressionCompiler compiler =
                new ExpressionCompiler(environment.functions().settings());
        List<Literal> values = new ArrayList<>();
        for (int start = 0; start < cells.size(); start += CELLS_PER_CLASS) {
            values.addAll(compiler.evaluate(cells.subList(start, Math.min(cells.size(), start + CELLS_PER_CLASS))));
        }
        List<BinaryRow> rows = new ArrayList<>();
        for (int start = 0; start < values.size(); start += schema.size()) {
            List<@Nullable Object> row = new ArrayList<>();
            values.subList(start, start + schema.size()).forEach(value -> row.add(value.value()));
            rows.add(Values.row(schema, row));
        }
        return new Scan(new LocalRelation(schema, rows));
    }

    private static Plan computedRows(StructType schema, List<Expression> cells) {
        List<List<Expression>> rows = new ArrayList<>();
        for (int start = 0; start < cells.size(); start += schema.size()) {
            rows.add(cells.subList(start, start + schema.size()));
        }
        return new Expand(Table.ONE_EMPTY_ROW.plan(), rows, schema);
    }

    /** {@code range([start,] end [, step [, partitions]])}. */
    Table range(Term.Call call) {
        List<Long> bounds = new ArrayList<>();
        for (Expression argument : TermResolver.withoutColumns(environment).resolveAll(call.arguments())) {
            Literal bound = environment.constant(
                    Coercion.cast(argument, DataType.BIGINT), "NON_FOLDABLE_ARGUMENT", "An argument of range");
            if (!(bound.value() instanceof Long value)) {
                throw new GyreException("UNEXPECTED_INPUT_TYPE", "An argument of range cannot be null.");
            }
            bounds.add(value);
        }
        Arity.require("range", bounds.size(), 1, MOST_RANGE_ARGUMENTS);
        if (bounds.size() == 1) {
            bounds.add(0, 0L);
        }
        return Table.of(
                new Scan(new RangeRelation(bounds.get(0), bounds.get(1), bounds.size() > 2 ? bounds.get(2) : 1)));
    }
}
