package dev.gyre.engine.internal.sql;

import dev.gyre.api.DataType;
import dev.gyre.api.GyreException;
import dev.gyre.engine.internal.sql.SqlParser.IntervalAmountContext;
import dev.gyre.engine.internal.sql.SqlParser.IntervalContext;
import dev.gyre.engine.internal.sql.SqlParser.TextContext;
import dev.gyre.operators.internal.expression.Literal;
import dev.gyre.operators.internal.function.interval.IntervalLiterals;
import dev.gyre.operators.internal.function.time.TimeText;
import dev.gyre.operators.internal.function.time.Zone;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.Values;
import java.math.BigDecimal;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.tree.TerminalNode;

/** Gives the literals of SQL their values and types. */
final class LiteralReader {
    private static final int LONGEST_NUMBER = 1000;
    private static final Pattern NUMBER = Pattern.compile("(.*?)(L|S|Y|F|BD|D|)");
    private static final Pattern CODE = Pattern.compile("u\\p{XDigit}{4}|U\\p{XDigit}{8}|[01][0-7]{2}");

    private LiteralReader() {}

    /** A number, which may have a minus: the most negative of each type has no positive counterpart. */
    static Literal number(String text) {
        Matcher parts = NUMBER.matcher(text.toUpperCase(Locale.ROOT));
        if (text.length() > LONGEST_NUMBER || !parts.matches()) {
            throw new GyreException("INVALID_NUMERIC_LITERAL_RANGE", "This number has too many digits for any type.");
        }
        String digits = parts.group(1);
        try {
            return switch (parts.group(2)) {
                case "Y" -> new Literal(Byte.parseByte(digits), DataType.TINYINT);
                case "S" -> new Literal(Short.parseShort(digits), DataType.SMALLINT);
                case "L" -> Literal.of(Long.parseLong(digits));
                case "F" -> finite(Float.parseFloat(digits), DataType.FLOAT);
                case "D" -> finite(Double.parseDouble(digits), DataType.DOUBLE);
                case "BD" -> Literal.of(new BigDecimal(digits));
                default -> unsuffixed(digits);
            };
        } catch (NumberFormatException e) {
            throw new GyreException(
                    "INVALID_NUMERIC_LITERAL_RANGE", text + " is outside the range of its type. Use a wider one.", e);
        }
    }

    private static Literal unsuffixed(String digits) {
        if (digits.contains("E")) {
            return finite(Double.parseDouble(digits), DataType.DOUBLE);
        }
        BigDecimal value = new BigDecimal(digits);
        int bits = value.unscaledValue().bitLength();
        if (digits.contains(".") || bits >= Long.SIZE) {
            return Literal.of(value);
        }
        return bits < Integer.SIZE ? Literal.of(value.intValue()) : Literal.of(value.longValue());
    }

    private static Literal finite(Number value, DataType type) {
        if (Double.isInfinite(value.doubleValue())) {
            throw new NumberFormatException("Infinite as " + type);
        }
        return new Literal(value, type);
    }

    /** Strings that follow each other are one. */
    static String text(TextContext context) {
        return context.STRING().stream()
                .map(TerminalNode::getSymbol)
                .map(LiteralReader::string)
                .collect(Collectors.joining());
    }

    static String string(Token token) {
        String quoted = token.getText();
        char quote = quoted.charAt(0);
        int end = quoted.length() - 1;
        if (Character.isLetter(quote)) {
            return quoted.substring(2, end);
        }
        StringBuilder value = new StringBuilder();
        int i = 1;
        while (i < end) {
            char c = quoted.charAt(i++);
            if (c == '\\') {
                i = unescape(quoted, i, value);
            } else {
                value.append(c);
                i += c == quote ? 1 : 0;
            }
        }
        return value.toString();
    }

    /** Appends what the text after a backslash stands for, and gives the index that follows it. */
    private static int unescape(String quoted, int start, StringBuilder value) {
        char first = quoted.charAt(start);
        Matcher code = CODE.matcher(quoted).region(start, quoted.length());
        if (code.lookingAt()) {
            long point = Character.isDigit(first)
                    ? Long.parseLong(code.group(), 8)
                    : Long.parseLong(code.group().substring(1), 16);
            value.appendCodePoint(point <= Character.MAX_CODE_POINT ? (int) point : '?');
            return code.end();
        }
        switch (first) {
            case '0' -> value.append('\0');
            case 'b' -> value.append('\b');
            case 'n' -> value.append('\n');
            case 'r' -> value.append('\r');
            case 't' -> value.append('\t');
            case 'Z' -> value.append('\u001A');
            // LIKE must still see these two as escaped.
            case '%', '_' -> value.append('\\').append(first);
            default -> value.append(first);
        }
        return start + 1;
    }

    /** A literal such as {@code DATE '2025-03-03'}. */
    static Literal typed(String typeName, String text) {
        String type = typeName.toUpperCase(Locale.ROOT);
        Slice bytes = Values.toSlice(text, DataType.STRING);
        return switch (type) {
            case "DATE" -> time(TimeText.parseDate(bytes), DataType.DATE, text);

            case "TIMESTAMP_NTZ" -> time(TimeText.parseLocalTimestamp(bytes), DataType.TIMESTAMP_NTZ, text);
            case "X" -> binary(text);
            default ->
                throw new GyreException(
                        "UNSUPPORTED_TYPED_LITERAL",
                        "A string cannot follow %s. Literals can be DATE, TIMESTAMP, TIMESTAMP_NTZ, INTERVAL or X; an alias needs backticks, not quotes."
                                .formatted(typeName));
        };
    }

    static Literal timestamp(String text, ZoneId zone) {
        return time(TimeText.parseTimestamp(Slice.of(text), Zone.of(zone)), DataType.TIMESTAMP, text);
    }

    private static Literal time(long parsed, DataType type, String text) {
        if (parsed == TimeText.FAILED) {
            throw new GyreException(
                    "INVALID_TYPED_LITERAL",
                    "'%s' is not a %s. Write it as '2025-03-31%s'."
                            .formatted(text, type.sql(), type.equals(DataType.DATE) ? "" : " 23:59:00"));
        }
        return new Literal(Values.fromSlot(parsed, type), type);
    }

    private static Literal binary(String hex) {
        try {
            return new Literal(HexFormat.of().parseHex(hex.length() % 2 == 0 ? hex : "0" + hex), DataType.BINARY);
        } catch (IllegalArgumentException e) {
            throw new GyreException(
                    "INVALID_TYPED_LITERAL", "X'%s' must hold only hexadecimal digits.".formatted(hex), e);
        }
    }

    static Literal interval(IntervalContext context) {
        if (context.STRING() != null) {
            return IntervalLiterals.ofText(string(context.STRING().getSymbol()));
        }
        if (context.TO() != null) {
            IntervalAmountContext amount = context.intervalAmount(0);
            return IntervalLiterals.ofRange(
                    isNegative(amount),
                    magnitude(amount),
                    context.unit(0).getText(),
                    context.unit(1).getText());
        }
        List<String> valuesAndUnits = new ArrayList<>();
        for (int i = 0; i < context.unit().size(); i++) {
            IntervalAmountContext amount = context.intervalAmount(i);
            String value = magnitude(amount).strip();
            if (isNegative(amount)) {
                value = value.startsWith("-") ? value.substring(1) : "-" + value;
            }
            valuesAndUnits.add(value);
            valuesAndUnits.add(context.unit(i).getText());
        }
        return IntervalLiterals.ofUnits(valuesAndUnits);
    }

    private static boolean isNegative(IntervalAmountContext amount) {
        return amount.getStart().getText().equals("-");
    }

    private static String magnitude(IntervalAmountContext amount) {
        return amount.STRING() != null
                ? string(amount.getStop())
                : amount.getStop().getText();
    }
}
