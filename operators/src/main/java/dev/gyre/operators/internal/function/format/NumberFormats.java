package dev.gyre.operators.internal.function.format;

import dev.gyre.api.DataType;
import dev.gyre.api.DecimalType;
import dev.gyre.api.GyreException;
import dev.gyre.operators.internal.DataException;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Literal;
import dev.gyre.operators.internal.expression.Types;
import dev.gyre.operators.internal.function.Exact;
import dev.gyre.operators.internal.function.Invocation;
import dev.gyre.operators.internal.function.Rule;
import dev.gyre.operators.internal.function.Scalar;
import dev.gyre.operators.internal.function.Sql;
import dev.gyre.operators.internal.function.text.TextCache;
import dev.gyre.operators.internal.row.Decimal;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.SliceBuilder;
import dev.gyre.operators.internal.row.Value;
import java.text.DecimalFormat;
import java.text.DecimalFormatSymbols;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Writes and reads numbers by a pattern. */
public final class NumberFormats {
    private static final String GROUPED = "#,##0";
    /** The decimal that Spark takes a {@code DOUBLE} for, and that of a {@code FLOAT}. */
    private static final DataType DOUBLE_AS_DECIMAL = new DecimalType(30, 15);

    private static final DataType FLOAT_AS_DECIMAL = new DecimalType(14, 7);

    private NumberFormats() {}

    @Rule(
            name = "to_number",
            arguments = "text, format",
            doc =
                    "The decimal that a string stands for by a constant format: `0` and `9` for digits, `,` or `G`, `.` or `D`, `$`, "
                            + "`S` or `MI` for a sign, and `PR` for angle brackets around a negative number.")
    public static Expression toNumber(Invocation call) {
        return read(call, "readNumber");
    }

    @Rule(
            name = "try_to_number",
            arguments = "text, format",
            doc = "As `to_number`, but null for text that does not fit.")
    public static Expression tryToNumber(Invocation call) {
        return read(call, "readNumberOrNull");
    }

    private static Expression read(Invocation call, String method) {
        call.requireCount(2);
        if (!(call.constant(1, DataType.STRING).value() instanceof String format)) {
            return new Literal(null, new DecimalType(10, 0));
        }
        NumberPattern pattern = NumberPattern.compile(format);
        DataType type = new DecimalType(pattern.wholeDigits() + pattern.scale(), pattern.scale());
        return call.bind(
                NumberFormats.class, method, type, List.of(call.coerce(0, DataType.STRING), Literal.of(format)));
    }

    public static Decimal readNumber(Slice text, Slice format, NumberReader reader) {
        Decimal number = reader.read(text);
        if (number == null) {
            throw DataException.about(
                    "INVALID_FORMAT.MISMATCH_INPUT",
                    "{} does not fit the format {}. Use try_to_number to get null instead.",
                    text,
                    format);
        }
        return number;
    }

    public static @Nullable Decimal readNumberOrNull(Slice text, Slice format, NumberReader reader) {
        return reader.read(text);
    }

    @Rule(
            name = "to_char",
            aliases = "to_varchar",
            arguments = "value, format",
            doc =
                    "A number in a format of `to_number`, a date or timestamp by a datetime pattern, or bytes as 'hex', 'base64' or 'utf-8'.")
    public static Expression toChar(Invocation call) {
        call.requireCount(2);
        DataType type = call.type(0);
        if (Types.isDatetime(type)) {
            return call.resolve("date_format", call.arguments());
        }
        if (!(call.constant(1, DataType.STRING).value() instanceof String format)) {
            return new Literal(null, DataType.STRING);
        }
        if (type == DataType.BINARY) {
            return writeBytes(call, format);
        }
        DataType decimal = Types.isExact(type)
                ? Types.asDecimal(type)
                : type == DataType.DOUBLE
                        ? DOUBLE_AS_DECIMAL
                        : type == DataType.FLOAT ? FLOAT_AS_DECIMAL : new DecimalType(38, 18);
        Literal checked = Literal.of(NumberPattern.compile(format).text());
        return call.bind(
                NumberFormats.class, "writeNumber", DataType.STRING, List.of(call.coerce(0, decimal), checked));
    }

    private static Expression writeBytes(Invocation call, String format) {
        String name = format.strip().toLowerCase(Locale.ROOT);
        return switch (name) {
            case "hex", "base64" -> call.resolve(name, call.argument(0));
            case "utf-8" -> call.resolve("decode", call.argument(0), Literal.of(name));
            default ->
                throw new GyreException(
                        "INVALID_PARAMETER_VALUE.BINARY_FORMAT",
                        "Bytes are written as 'hex', 'base64' or 'utf-8', not '%s'.".formatted(format));
        };
    }

    public static Slice writeNumber(Decimal number, Slice format, NumberWriter writer, SliceBuilder out) {
        return out.appendText(writer.write(number)).slice();
    }

    /** The JDK's formats of one call. */
    public static final class DecimalFormats extends TextCache<DecimalFormat> {
        private final DecimalFormat grouped = compile(GROUPED);

        public DecimalFormats() {
            super(DecimalFormats::compile);
        }

        private static DecimalFormat compile(String pattern) {
            try {
                return new DecimalFormat(
                        pattern.isEmpty() ? GROUPED : pattern, DecimalFormatSymbols.getInstance(Locale.US));
            } catch (IllegalArgumentException e) {
                throw DataException.about(
                        "INVALID_FORMAT.UNEXPECTED_TOKEN",
                        "{} is not a pattern of DecimalFormat, such as '#,##0.00'.",
                        pattern);
            }
        }
    }

    @Scalar(
            name = "format_number",
            doc =
                    "The number with commas between the thousands, rounded half to even to so many places; or by a pattern of Java's "
                            + "`DecimalFormat`. Allocates.")
    public static @Nullable Slice formatNumber(
            @Exact @Sql("NUMERIC") Value number, @Exact int places, DecimalFormats formats, SliceBuilder out) {
        if (places < 0) {
            return null;
        }
        out.reserve(places);
        formats.grouped.setMaximumFractionDigits(places);
        formats.grouped.setMinimumFractionDigits(places);
        return out.appendText(formats.grouped.format(number.getObject())).slice();
    }

    @Scalar(name = "format_number")
    public static Slice formatNumber(
            @Exact @Sql("NUMERIC") Value number, @Exact Slice pattern, DecimalFormats formats, SliceBuilder out) {
        return out.appendText(formats.get(pattern).format(number.getObject())).slice();
    }
}
