package dev.gyre.operators.internal.text;

import dev.gyre.api.DataType;
import dev.gyre.api.GyreException;
import dev.gyre.api.MapType;
import dev.gyre.operators.internal.DataException;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Expressions;
import dev.gyre.operators.internal.function.Invocation;
import dev.gyre.operators.internal.row.Slice;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The constant arguments of {@code from_json}, {@code to_csv} and their kin. */
public final class FormatArguments {
    private FormatArguments() {}

    /** The text of the schema that the second argument gives. */
    public static String schema(Invocation call) {
        if (call.type(1) == DataType.STRING
                && Expressions.isConstant(call.argument(1))
                && call.constant(1).value() instanceof String text) {
            return text;
        }
        throw new GyreException(
                "INVALID_SCHEMA.NON_STRING_LITERAL",
                "The schema of %s must be a constant string, such as 'id BIGINT, name STRING', and %s is not."
                        .formatted(call.name(), call.argument(1).sql()));
    }

    /** The text to parse, which is the first argument. As in Spark, no other type is cast to it. */
    public static List<Expression> text(Invocation call) {
        if (call.type(0) != DataType.STRING && call.type(0) != DataType.VOID) {
            throw call.wrongType(0, DataType.STRING.sql());
        }
        return List.of(call.coerce(0, DataType.STRING));
    }

    /** The sample whose type is asked for. */
    public static Slice sample(Invocation call) {
        if (call.constant(0, DataType.STRING).value() instanceof String text) {
            return Slice.of(text);
        }
        throw call.mismatch("UNEXPECTED_NULL", "the sample must not be null.");
    }

    /** The map of options that may be the call's last argument. */
    public static FormatOptions options(Invocation call, int index, List<String> known) {
        call.requireCount(index, index + 1);
        if (call.size() == index) {
            return FormatOptions.NONE;
        }
        if (!(call.type(index) instanceof MapType) || !Expressions.isConstant(call.argument(index))) {
            throw new GyreException(
                    "INVALID_OPTIONS.NON_MAP_FUNCTION",
                    "The options of %s must be constant, as in map('timeZone', 'UTC').".formatted(call.name()));
        }
        Map<String, String> options = new HashMap<>();
        if (call.constant(index).value() instanceof Map<?, ?> given) {
            given.forEach((key, value) -> {
                if (!(key instanceof String name && value instanceof String text)) {
                    throw new GyreException(
                            "INVALID_OPTIONS.NON_STRING_TYPE",
                            "The keys and values of the options of %s must be strings. Put them in quotes."
                                    .formatted(call.name()));
                }
                options.put(name, text);
            });
        }
        return new FormatOptions(options).allowOnly(known);
    }

    /** Whether malformed text fails the row. A function has no row to drop. */
    public static boolean failsFast(FormatOptions options) {
        ParseMode mode = ParseMode.of(options, ParseMode.PERMISSIVE);
        if (mode == ParseMode.DROPMALFORMED) {
            throw new GyreException(
                    "PARSE_MODE_UNSUPPORTED", "A function cannot drop a row. Use the mode PERMISSIVE or FAILFAST.");
        }
        return mode == ParseMode.FAILFAST;
    }

    public static DataException malformed(String condition, Slice text, DataType type) {
        return DataException.about(
                condition,
                "{} cannot be read as " + type.sql() + ". To get nulls instead, set the option mode to PERMISSIVE.",
                text.toString());
    }
}
