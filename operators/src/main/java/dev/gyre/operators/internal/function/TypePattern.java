package dev.gyre.operators.internal.function;

import dev.gyre.api.ArrayType;
import dev.gyre.api.DataType;
import dev.gyre.api.DecimalType;
import dev.gyre.api.MapType;
import dev.gyre.api.StructType;
import dev.gyre.operators.internal.expression.Types;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The parsed text of {@link Sql}. */
public final class TypePattern {
    private static final DataType DEFAULT_DECIMAL = new DecimalType(38, 18);
    private static final Set<String> FAMILIES =
            Set.of("ANY", "NUMERIC", "INTEGRAL", "DECIMAL", "ANY_TIMESTAMP", "STRUCT");

    private final String text;
    /** The type itself or, if there are parts, one of the same shape. Null for a family, a variable or a position. */
    private final @Nullable DataType shape;

    private final List<TypePattern> parts;

    private TypePattern(String text, @Nullable DataType shape, List<TypePattern> parts) {
        this.text = text;
        this.shape = shape;
        this.parts = parts;
    }

    static TypePattern parse(String source) {
        String text = source.strip();
        int open = text.indexOf('<');
        if (open < 0) {
            boolean concrete = text.length() > 1 && !text.startsWith("$") && !FAMILIES.contains(text);
            return new TypePattern(text, concrete ? DataType.fromDDL(text) : null, List.of());
        }
        List<String> items = splitAtCommas(text.substring(open + 1, text.length() - 1));
        if (!text.startsWith("STRUCT")) {
            DataType shape =
                    items.size() == 1 ? new ArrayType(DataType.VOID) : new MapType(DataType.VOID, DataType.VOID);
            return new TypePattern(
                    text, shape, items.stream().map(TypePattern::parse).toList());
        }
        StructType shape = new StructType();
        List<TypePattern> fields = new ArrayList<>();
        for (String item : items) {
            int colon = item.indexOf(':');
            shape = shape.add(item.substring(0, colon).strip(), DataType.VOID);
            fields.add(parse(item.substring(colon + 1)));
        }
        return new TypePattern(text, shape, fields);
    }

    private static List<String> splitAtCommas(String list) {
        List<String> items = new ArrayList<>();
        int depth = 0;
        int start = 0;
        for (int i = 0; i < list.length(); i++) {
            char c = list.charAt(i);
            depth += c == '<' || c == '(' ? 1 : c == '>' || c == ')' ? -1 : 0;
            if (c == ',' && depth == 0) {
                items.add(list.substring(start, i));
                start = i + 1;
            }
        }
        items.add(list.substring(start));
        return items;
    }

    private boolean isVariable() {
        return text.length() == 1;
    }

    /** Shows each variable the part of {@code actual} that lies in its place. */
    void collect(DataType actual, TypeVariables variables) {
        if (isVariable()) {
            variables.meet(text, actual);
        } else if (shape != null && Types.sameShape(shape, actual)) {
            for (int i = 0; i < parts.size(); i++) {
                parts.get(i).collect(Types.parts(actual).get(i), variables);
            }
        }
    }

    /** The type that an argument must be cast to, or null if it does not fit. */
    @Nullable
    DataType target(DataType actual, TypeVariables variables) {
        if (shape == null) {
            return isVariable() ? variables.get(text) : member(actual);
        }
        if (parts.isEmpty()) {
            return Coercion.canCastImplicitly(actual, shape) ? shape : null;
        }
        DataType nested = actual == DataType.VOID ? shape : actual;
        if (!Types.sameShape(shape, nested)) {
            return null;
        }
        List<DataType> targets = new ArrayList<>();
        for (int i = 0; i < parts.size(); i++) {
            DataType target = parts.get(i).target(Types.parts(nested).get(i), variables);
            if (target == null) {
                return null;
            }
            targets.add(target);
        }
        return Types.withParts(nested, targets);
    }

    private @Nullable DataType member(DataType actual) {
        boolean adapts = actual == DataType.VOID || actual == DataType.STRING;
        return switch (text) {
            case "NUMERIC" -> Types.isNumeric(actual) ? actual : adapts ? DataType.DOUBLE : null;
            case "INTEGRAL" -> Types.isIntegral(actual) ? actual : actual == DataType.VOID ? DataType.INT : null;
            case "DECIMAL" ->
                Types.isExact(actual)
                        ? Types.asDecimal(actual)
                        : adapts || Types.isNumeric(actual) ? DEFAULT_DECIMAL : null;
            case "ANY_TIMESTAMP" ->
                Types.isTimestamp(actual) ? actual : adapts || actual == DataType.DATE ? DataType.TIMESTAMP : null;
            case "STRUCT" -> actual instanceof StructType ? actual : null;
            default -> actual;
        };
    }

    /** The type of a result or of scratch memory. */
    DataType instantiate(TypeVariables variables, List<DataType> arguments) {
        if (shape != null) {
            return parts.isEmpty()
                    ? shape
                    : Types.withParts(
                            shape,
                            parts.stream()
                                    .map(part -> part.instantiate(variables, arguments))
                                    .toList());
        }
        if (FAMILIES.contains(text)) {
            throw new IllegalStateException("A result cannot be just " + text + ". Name its type with @Sql.");
        }
        return isVariable() ? variables.get(text) : arguments.get(Integer.parseInt(text.substring(1)));
    }

    @Override
    public String toString() {
        return text;
    }
}
