package dev.gyre.operators.internal.expression;

import dev.gyre.api.DataType;
import dev.gyre.operators.internal.Names;
import dev.gyre.operators.internal.row.Layout;
import dev.gyre.operators.internal.row.Values;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.function.Function;

/** Writes {@link Expressions#canonical}: every node as {@code head(children)}. */
final class CanonicalText {
    private final Function<ColumnRef, String> columnText;
    private final List<String> variables = new ArrayList<>();

    CanonicalText(Function<ColumnRef, String> columnText) {
        this.columnText = columnText;
    }

    String of(Expression expression) {
        if (expression instanceof ColumnRef column) {
            return columnText.apply(column);
        }
        if (expression instanceof Literal literal) {
            return literal(literal);
        }
        if (expression instanceof Variable variable) {
            return "$" + variables.lastIndexOf(variable.name());
        }
        if (expression instanceof Labeled labeled) {
            return of(labeled.input());
        }
        if (expression instanceof Lambda lambda) {
            return "lambda(" + within(lambda.parameters(), lambda.body()) + ")";
        }
        if (expression instanceof Let let) {
            return "let(" + of(let.value()) + ", " + within(List.of(let.variable()), let.body()) + ")";
        }
        List<String> children = new ArrayList<>();
        for (Expression child : expression.children()) {
            children.add(of(child));
        }
        return head(expression) + "(" + String.join(", ", children) + ")";
    }

    private String within(List<Variable> bound, Expression body) {
        int outer = variables.size();
        bound.forEach(variable -> variables.add(variable.name()));
        String text = of(body);
        variables.subList(outer, variables.size()).clear();
        return text;
    }

    private static String head(Expression expression) {
        if (expression instanceof Call call) {
            return call.name();
        }
        if (expression instanceof Cast cast) {
            return (cast.mode() == Cast.Mode.TRY ? "try_cast:" : "cast:")
                    + cast.type().sql();
        }
        if (expression instanceof Comparison comparison) {
            return comparison.kind().symbol();
        }
        if (expression instanceof Logical logical) {
            return logical.kind() == Logical.Kind.AND ? "and" : "or";
        }
        if (expression instanceof Field field) {
            return "field:" + Names.quote(field.name());
        }
        if (expression instanceof Struct) {
            return "struct";
        }
        if (expression instanceof Not) {
            return "not";
        }
        if (expression instanceof IsNull) {
            return "isnull";
        }
        if (expression instanceof In) {
            return "in";
        }
        return expression instanceof Case ? "case" : "coalesce";
    }

    /** The stored bits, since the text of a double differs between Java releases. */
    private static String literal(Literal literal) {
        Object value = literal.value();
        DataType type = literal.type();
        String text;
        if (value == null) {
            text = "NULL";
        } else if (type == DataType.STRING) {
            text = "'" + value.toString().replace("'", "''") + "'";
        } else if (Layout.of(type) == Layout.SLICE) {
            text = HexFormat.of().formatHex(Values.toSlice(value, type).toBytes());
        } else {
            text = Long.toString(Values.toSlot(value, type));
        }
        return text + ":" + type.sql();
    }
}
