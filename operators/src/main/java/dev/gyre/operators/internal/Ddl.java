package dev.gyre.operators.internal;

import dev.gyre.api.ArrayType;
import dev.gyre.api.DataType;
import dev.gyre.api.DayTimeIntervalType;
import dev.gyre.api.DecimalType;
import dev.gyre.api.GyreException;
import dev.gyre.api.MapType;
import dev.gyre.api.StructField;
import dev.gyre.api.StructType;
import dev.gyre.api.YearMonthIntervalType;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Reads types and schemas as {@code CREATE TABLE} spells them. */
public final class Ddl {
    private static final Map<String, DataType> PLAIN_TYPES = Map.ofEntries(
            Map.entry("VOID", DataType.VOID),
            Map.entry("BOOLEAN", DataType.BOOLEAN),
            Map.entry("TINYINT", DataType.TINYINT),
            Map.entry("BYTE", DataType.TINYINT),
            Map.entry("SMALLINT", DataType.SMALLINT),
            Map.entry("SHORT", DataType.SMALLINT),
            Map.entry("INT", DataType.INT),
            Map.entry("INTEGER", DataType.INT),
            Map.entry("BIGINT", DataType.BIGINT),
            Map.entry("LONG", DataType.BIGINT),
            Map.entry("FLOAT", DataType.FLOAT),
            Map.entry("REAL", DataType.FLOAT),
            Map.entry("DOUBLE", DataType.DOUBLE),
            Map.entry("STRING", DataType.STRING),
            Map.entry("BINARY", DataType.BINARY),
            Map.entry("DATE", DataType.DATE),
            Map.entry("TIMESTAMP", DataType.TIMESTAMP),
            Map.entry("TIMESTAMP_LTZ", DataType.TIMESTAMP),
            Map.entry("TIMESTAMP_NTZ", DataType.TIMESTAMP_NTZ));
    private static final int DEFAULT_PRECISION = 10;
    private static final int MOST_DIGITS = 9;
    private static final int MOST_QUOTED = 200;

    private final String text;
    private final long maxNesting;
    private int position;
    private int nesting;

    private Ddl(String text, Settings settings) {
        this.text = text;
        this.maxNesting = settings.limit(Limit.NESTING);
    }

    /** Reads one type, such as {@code ARRAY<INT>}. */
    public static DataType type(String text, Settings settings) {
        Ddl reader = new Ddl(text, settings);
        return reader.whole(reader.type());
    }

    /** Reads a type or, as a struct, columns such as {@code a INT, b STRING}. */
    public static DataType typeOrSchema(String text, Settings settings) {
        Ddl reader = new Ddl(text, settings);
        return reader.whole(new Ddl(text, settings).startsWithColumn() ? reader.fields() : reader.type());
    }

    /** Reads columns such as {@code a INT, b STRING}, or a struct type. */
    public static StructType schema(String text, Settings settings) {
        if (typeOrSchema(text, settings) instanceof StructType schema) {
            return schema;
        }
        throw new GyreException(
                "PARSE_SYNTAX_ERROR", "'%s' is a type, not a schema. Write columns, as in 'id %<s'.".formatted(text));
    }

    private boolean startsWithColumn() {
        if (peek() == '`') {
            return true;
        }
        String first = word();
        if (first.equalsIgnoreCase("INTERVAL")) {
            return !word().matches("(?i)YEAR|MONTH|DAY|HOUR|MINUTE|SECOND|");
        }
        return peek() == ':' || !word().isEmpty();
    }

    private <T> T whole(T result) {
        peek();
        if (position < text.length()) {
            throw expected("a comma or the end");
        }
        return result;
    }

    private StructType fields() {
        List<StructField> fields = new ArrayList<>();
        do {
            String name = peek() == '`' ? quotedName() : word();
            if (name.isEmpty()) {
                throw expected("a column's name");
            }
            accept(':');
            DataType type = type();
            boolean required = acceptWord("NOT");
            if (required && !acceptWord("NULL")) {
                throw expected("NULL");
            }
            if (acceptWord("COMMENT")) {
                skipString();
            }
            fields.add(new StructField(name, type, !required));
        } while (accept(','));
        return new StructType(fields);
    }

    private DataType type() {
        if (++nesting > maxNesting) {
            throw new GyreException("NESTING_TOO_DEEP", Limit.NESTING.exceeded("The nesting of a type", maxNesting));
        }
        String name = word().toUpperCase(Locale.ROOT);
        DataType type = switch (name) {
            case "" -> throw expected("a type");
            case "DECIMAL", "DEC", "NUMERIC" -> decimal();
            case "CHAR", "CHARACTER", "VARCHAR" -> sizedString(name);
            case "INTERVAL" -> interval();
            case "ARRAY", "MAP", "STRUCT" -> container(name);
            default -> plain(name);
        };
        nesting--;
        return type;
    }

    private static DataType plain(String name) {
        DataType type = PLAIN_TYPES.get(name);
        if (type == null) {
            List<String> known = new ArrayList<>(PLAIN_TYPES.keySet());
            known.addAll(List.of("DECIMAL", "VARCHAR", "INTERVAL", "ARRAY", "MAP", "STRUCT"));
            throw new GyreException(
                    "UNSUPPORTED_DATATYPE", "There is no type %s.%s".formatted(name, Names.suggest(name, known)));
        }
        return type;
    }

    private DataType decimal() {
        if (!accept('(')) {
            return new DecimalType(DEFAULT_PRECISION, 0);
        }
        int precision = number();
        int scale = accept(',') ? number() : 0;
        expect(')');
        return new DecimalType(precision, scale);
    }

    private DataType sizedString(String name) {
        if (!accept('(')) {
            throw new GyreException(
                    "DATATYPE_MISSING_SIZE", "%s needs a length, as in %<s(10). Or write STRING.".formatted(name));
        }
        number();
        expect(')');
        return DataType.STRING;
    }

    private DataType interval() {
        for (YearMonthIntervalType.Unit start : YearMonthIntervalType.Unit.values()) {
            if (acceptWord(start.name())) {
                return new YearMonthIntervalType(start, endUnit(start));
            }
        }
        for (DayTimeIntervalType.Unit start : DayTimeIntervalType.Unit.values()) {
            if (acceptWord(start.name())) {
                return new DayTimeIntervalType(start, endUnit(start));
            }
        }
        throw expected("a unit, as in INTERVAL DAY TO SECOND");
    }

    private <U extends Enum<U>> U endUnit(U start) {
        if (!acceptWord("TO")) {
            return start;
        }
        for (U end : start.getDeclaringClass().getEnumConstants()) {
            if (acceptWord(end.name())) {
                return end;
            }
        }
        throw expected("a unit that goes with " + start);
    }

    private DataType container(String name) {
        if (!accept('<')) {
            throw new GyreException(
                    "INCOMPLETE_TYPE_DEFINITION." + name,
                    "Say what the %s holds, as in ARRAY<INT>, MAP<STRING, INT> or STRUCT<a: INT>.".formatted(name));
        }
        DataType type;
        if (name.equals("STRUCT")) {
            type = peek() == '>' ? new StructType() : fields();
        } else if (name.equals("ARRAY")) {
            type = new ArrayType(type());
        } else {
            DataType key = type();
            expect(',');
            type = new MapType(key, type());
        }
        expect('>');
        return type;
    }

    private int number() {
        String digits = word();
        if (digits.isEmpty() || digits.length() > MOST_DIGITS || !digits.chars().allMatch(Character::isDigit)) {
            position -= digits.length();
            throw expected("a number");
        }
        return Integer.parseInt(digits);
    }

    private String quotedName() {
        StringBuilder name = new StringBuilder();
        while (true) {
            int end = text.indexOf('`', position + 1);
            if (end < 0) {
                throw expected("a name that ends with a backtick");
            }
            name.append(text, position + 1, end);
            position = end + 1;
            if (!text.startsWith("`", position)) {
                return name.toString();
            }
            name.append('`');
        }
    }

    private void skipString() {
        char quote = peek();
        if (quote != '\'' && quote != '"') {
            throw expected("text in quotes");
        }
        do {
            position++;
            while (position < text.length() && text.charAt(position) != quote) {
                position += text.charAt(position) == '\\' ? 2 : 1;
            }
            expect(quote);
        } while (peek() == quote);
    }

    private String word() {
        peek();
        int start = position;
        while (position < text.length()
                && (Character.isLetterOrDigit(text.charAt(position)) || text.charAt(position) == '_')) {
            position++;
        }
        return text.substring(start, position);
    }

    private boolean acceptWord(String wanted) {
        int start = position;
        boolean found = word().equalsIgnoreCase(wanted);
        position = found ? position : start;
        return found;
    }

    private boolean accept(char wanted) {
        boolean found = peek() == wanted;
        position += found ? 1 : 0;
        return found;
    }

    private void expect(char wanted) {
        if (!accept(wanted)) {
            throw expected("'" + wanted + "'");
        }
    }

    /** Skips white space, and gives the next character or zero at the end. */
    private char peek() {
        position = Math.min(position, text.length());
        while (position < text.length() && Character.isWhitespace(text.charAt(position))) {
            position++;
        }
        return position < text.length() ? text.charAt(position) : 0;
    }

    private GyreException expected(String what) {
        peek();
        String read = text.substring(Math.max(0, position - MOST_QUOTED), position);
        return new GyreException(
                "PARSE_SYNTAX_ERROR",
                "Expected %s at character %d of a schema or type, after '%s'."
                        .formatted(what, position + 1, read.strip()));
    }
}
