package dev.gyre.engine.internal.session;

import dev.gyre.api.DataType;
import dev.gyre.api.GyreException;
import dev.gyre.api.StructField;
import dev.gyre.api.StructType;
import dev.gyre.engine.internal.sql.Term;
import dev.gyre.operators.internal.expression.Call;
import dev.gyre.operators.internal.expression.Case;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Expressions;
import dev.gyre.operators.internal.expression.Field;
import dev.gyre.operators.internal.expression.IsNull;
import dev.gyre.operators.internal.expression.Labeled;
import dev.gyre.operators.internal.expression.Let;
import dev.gyre.operators.internal.expression.Literal;
import dev.gyre.operators.internal.expression.Struct;
import dev.gyre.operators.internal.expression.Variable;
import dev.gyre.operators.internal.function.Invocation;
import dev.gyre.operators.internal.function.Rule;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Builds one struct from another by the names of its fields. A null struct stays null. */
public final class StructEdits {
    public static final String WITH_FIELD = "#with_field";
    public static final String DROP_FIELD = "#drop_field";

    private StructEdits() {}

    @Rule(name = WITH_FIELD, transparent = true)
    public static Expression withField(Invocation call) {
        return edit(call, call.argument(2));
    }

    @Rule(name = DROP_FIELD, transparent = true)
    public static Expression dropField(Invocation call) {
        return edit(call, null);
    }

    private static Expression edit(Invocation call, @Nullable Expression value) {
        List<String> path =
                Term.Name.parse(String.valueOf(call.constant(1).value())).parts();
        return new Labeled(Call.sql("update_fields", call.arguments()), edit(call.argument(0), path, value));
    }

    private static Expression edit(Expression input, List<String> path, @Nullable Expression value) {
        if (!(input.type() instanceof StructType type)) {
            throw new GyreException(
                    "DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE",
                    "Only a struct has fields, and %s is %s."
                            .formatted(input.sql(), input.type().sql()));
        }
        String name = path.size() > 1 ? type.field(type.fieldIndex(path.get(0))).name() : path.get(0);
        return rebuild(input, struct -> {
            List<String> names = new ArrayList<>();
            List<Expression> fields = new ArrayList<>();
            for (int i = 0; i < type.size(); i++) {
                boolean edited = type.field(i).name().equalsIgnoreCase(name);
                Expression old = new Field(struct, i);
                Expression field =
                        !edited ? old : path.size() > 1 ? edit(old, path.subList(1, path.size()), value) : value;
                if (field != null) {
                    names.add(edited ? name : type.field(i).name());
                    fields.add(field);
                }
            }
            if (value != null && !names.contains(name)) {
                names.add(name);
                fields.add(value);
            }
            if (fields.isEmpty()) {
                throw new GyreException(
                        "DATATYPE_MISMATCH.CANNOT_DROP_ALL_FIELDS", "A struct must keep at least one field.");
            }
            return Struct.of(names, fields);
        });
    }

    /** The type that has the fields of both, at every level of structs: first those of the first. */
    static DataType merged(DataType first, DataType second) {
        if (!(first instanceof StructType left && second instanceof StructType right)) {
            return first;
        }
        List<StructField> fields = new ArrayList<>();
        for (StructField field : left.fields()) {
            int other = position(right, field.name());
            fields.add(new StructField(
                    field.name(),
                    other < 0
                            ? field.dataType()
                            : merged(field.dataType(), right.field(other).dataType())));
        }
        right.fields().stream()
                .filter(field -> position(left, field.name()) < 0)
                .forEach(fields::add);
        return new StructType(fields);
    }

    /** The values of some named fields, in the order that a wanted type has them, with nulls for those allowed to be missing. */
    static List<Expression> arranged(
            StructType given, IntFunction<Expression> values, StructType wanted, boolean allowMissing) {
        List<Expression> arranged = new ArrayList<>();
        for (StructField field : wanted.fields()) {
            int position = position(given, field.name());
            if (position < 0 && !allowMissing) {
                throw new GyreException(
                        "UNRESOLVED_COLUMN_AMONG_FIELD_NAMES",
                        "Only one side has %s; the other has %s. Pass true as allowMissingColumns to fill it with nulls."
                                .formatted(field.name(), given.fieldNames()));
            }
            Expression value = position < 0 ? new Literal(null, field.dataType()) : values.apply(position);
            if (value.type() instanceof StructType from
                    && field.dataType() instanceof StructType to
                    && !from.equals(to)) {
                value = rebuild(
                        value,
                        struct -> Struct.of(
                                to.fieldNames(), arranged(from, i -> new Field(struct, i), to, allowMissing)));
            }
            arranged.add(value);
        }
        return arranged;
    }

    private static Expression rebuild(Expression input, UnaryOperator<Expression> build) {
        // The name is one that no value from outside, such as the new field's, can be using.
        Variable struct = new Variable("$struct" + Expressions.size(input), input.type(), true);
        Expression built = build.apply(struct);
        return new Let(
                struct,
                input,
                new Case(List.of(new Case.When(new IsNull(struct), new Literal(null, built.type()))), built));
    }

    private static int position(StructType type, String name) {
        return IntStream.range(0, type.size())
                .filter(i -> type.field(i).name().equalsIgnoreCase(name))
                .findFirst()
                .orElse(-1);
    }
}
