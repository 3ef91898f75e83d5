package dev.gyre.engine.internal.analysis;

import dev.gyre.api.ArrayType;
import dev.gyre.api.DataType;
import dev.gyre.api.GyreException;
import dev.gyre.api.MapType;
import dev.gyre.api.StructField;
import dev.gyre.api.StructType;
import dev.gyre.engine.internal.plan.Generate;
import dev.gyre.engine.internal.sql.Term;
import dev.gyre.operators.internal.Limit;
import dev.gyre.operators.internal.expression.ColumnRef;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Literal;
import dev.gyre.operators.internal.expression.Struct;
import dev.gyre.operators.internal.function.FunctionRegistry;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** A function that makes rows of a value, such as {@code explode}. */
record Generator(Expression collection, Generate.Kind kind, boolean outer, StructType columns) {
    static final List<String> NAMES = List.of(
            "explode",
            "explode_outer",
            "inline",
            "inline_outer",
            "json_tuple",
            "posexplode",
            "posexplode_outer",
            "stack");

    static boolean isCalledBy(Term term, FunctionRegistry functions) {
        return term instanceof Term.Call call && NAMES.contains(call.name()) && !functions.isDefined(call.name());
    }

    static Generator resolve(Term.Call call, boolean outer, TermResolver terms) {
        List<Expression> arguments = terms.resolveAll(call.arguments());
        String name = call.name().replace("_outer", "");
        boolean keepsEmpty = outer || !name.equals(call.name());
        return call.at().blame(() -> {
            if (name.equals("stack") || name.equals("json_tuple")) {
                Arity.require(name, arguments.size(), 2, Integer.MAX_VALUE);
                Environment environment = terms.environment();
                List<Expression> rows = name.equals("stack")
                        ? stack(arguments, environment)
                        : jsonTuple(arguments, environment.functions());
                return of(environment.functions().resolve("array", rows), Generate.Kind.INLINE, keepsEmpty);
            }
            Arity.require(call.name(), arguments.size(), 1, 1);
            return of(arguments.get(0), Generate.Kind.valueOf(name.toUpperCase(Locale.ROOT)), keepsEmpty);
        });
    }

    private static Generator of(Expression collection, Generate.Kind kind, boolean outer) {
        StructType columns =
                kind == Generate.Kind.POSEXPLODE ? new StructType().add("pos", DataType.INT, outer) : new StructType();
        DataType type = collection.type();
        if (kind == Generate.Kind.INLINE
                && type instanceof ArrayType array
                && array.elementType() instanceof StructType fields) {
            columns = fields;
        } else if (kind != Generate.Kind.INLINE && type instanceof ArrayType array) {
            columns = columns.add("col", array.elementType());
        } else if (kind != Generate.Kind.INLINE && type instanceof MapType map) {
            columns = columns.add("key", map.keyType(), outer).add("value", map.valueType());
        } else {
            throw new GyreException(
                    "DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE",
                    "%s takes %s, but %s is %s."
                            .formatted(
                                    kind.name().toLowerCase(Locale.ROOT),
                                    kind == Generate.Kind.INLINE ? "an array of structs" : "an array or a map",
                                    collection.sql(),
                                    type.sql()));
        }
        return new Generator(collection, kind, outer, columns);
    }

    private static List<Expression> stack(List<Expression> arguments, Environment environment) {
        Object count = environment
                .constant(arguments.get(0), "DATATYPE_MISMATCH.NON_FOLDABLE_INPUT", "The first argument of stack")
                .value();
        long most = environment.session().settings().limit(Limit.WINDOWS_PER_ROW);
        if (!(count instanceof Integer rowCount) || rowCount < 1 || rowCount > Math.max(most, arguments.size())) {
            throw new GyreException(
                    "DATATYPE_MISMATCH.VALUE_OUT_OF_RANGE",
                    "stack needs a number of rows from 1 to %d, not %s.".formatted(most, count));
        }
        List<Expression> values = arguments.subList(1, arguments.size());
        int width = (values.size() + rowCount - 1) / rowCount;
        List<Expression> rows = new ArrayList<>();
        for (int row = 0; row < rowCount; row++) {
            List<Expression> cells = IntStream.range(row * width, (row + 1) * width)
                    .mapToObj(i -> i < values.size() ? values.get(i) : Literal.NULL)
                    .toList();
            rows.add(numbered("col", cells));
        }
        return rows;
    }

    private static List<Expression> jsonTuple(List<Expression> arguments, FunctionRegistry functions) {
        List<Expression> cells = new ArrayList<>();
        for (Expression key : arguments.subList(1, arguments.size())) {
            cells.add(functions.resolve("json_tuple", arguments.get(0), key));
        }
        return List.of(numbered("c", cells));
    }

    private static Expression numbered(String prefix, List<Expression> cells) {
        return Struct.of(
                IntStream.range(0, cells.size()).mapToObj(i -> prefix + i).toList(), cells);
    }

    /** This generator with other names for its columns, unless there are none. */
    Generator named(List<String> names) {
        if (names.isEmpty()) {
            return this;
        }
        if (names.size() != columns.size()) {
            throw new GyreException(
                    "UDTF_ALIAS_NUMBER_MISMATCH",
                    "There are %d names for the columns %s. Give one for each, as in AS (%s)."
                            .formatted(names.size(), columns.fieldNames(), String.join(", ", columns.fieldNames())));
        }
        List<StructField> fields = IntStream.range(0, names.size())
                .mapToObj(i -> new StructField(
                        names.get(i),
                        columns.field(i).dataType(),
                        columns.field(i).nullable()))
                .toList();
        return new Generator(collection, kind, outer, new StructType(fields));
    }

    /** The column that stands for one of this generator's. */
    ColumnRef defer(int column, Deferrals deferrals) {
        StructField field = columns.field(column);
        return deferrals.add(new Deferred.Generated(this, column), field.name(), field.dataType(), field.nullable());
    }
}
