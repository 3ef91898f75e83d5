package dev.gyre.operators.internal.expression;

import dev.gyre.api.DataType;
import java.util.List;

/**
 * A function or an arithmetic operator applied to arguments that already have the types it takes. Operators go by
 * their symbols: {@code + - * / % div & | ^ ~}, and {@code []} for a subscript.
 */
public record Call(
        String name, List<Expression> arguments, DataType type, boolean nullable, Implementation implementation)
        implements Expression {
    /** What a call runs. The function registry makes these and the compiler reads them. */
    public interface Implementation {
        /** Whether the result depends on the arguments alone. */
        boolean deterministic();

        /** Whether, for constant arguments, one result may serve all rows. */
        boolean foldable();

        /** Whether some arguments make it throw. */
        boolean canFail();
    }

    public Call {
        arguments = List.copyOf(arguments);
    }

    public static boolean isOperator(String name) {
        return name.equals("div") || !Character.isJavaIdentifierPart(name.charAt(0));
    }

    /** The text of a call to the function or operator of this name. */
    public static String sql(String name, List<Expression> arguments) {
        if (name.equals("[]")) {
            return arguments.get(0).sql() + "[" + arguments.get(1).sql() + "]";
        }
        if (!isOperator(name) || arguments.isEmpty()) {
            return name + "(" + Expressions.join(arguments, ", ") + ")";
        }
        if (arguments.size() == 1) {
            return name.equals("~")
                    ? "~" + arguments.get(0).sql()
                    : "(" + name + " " + arguments.get(0).sql() + ")";
        }
        return "(" + Expressions.join(arguments, " " + name + " ") + ")";
    }

    @Override
    public List<Expression> children() {
        return arguments;
    }

    @Override
    public Expression withChildren(List<Expression> children) {
        return new Call(
                name, children, type, nullable || Expressions.anyBecameNullable(arguments, children), implementation);
    }

    @Override
    public String sql() {
        return sql(name, arguments);
    }
}
