package dev.gyre.engine.internal.sql;

import dev.gyre.api.DataType;
import dev.gyre.api.GyreException;
import dev.gyre.operators.internal.Names;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Literal;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** An expression as it was written, in SQL or with {@code Column}: its names and types are not yet resolved. */
public sealed interface Term {
    Position at();

    static Term call(String name, Term... arguments) {
        return new Call(name, List.of(arguments), Position.NONE);
    }

    /** What needs no resolving: a literal, or a column that a star stood for. */
    record Typed(Expression expression, Position at) implements Term {
        public Typed(Expression expression) {
            this(expression, Position.NONE);
        }
    }

    /** A {@code TIMESTAMP} literal, whose instant depends on the zone of the session that is given it. */
    record Timestamp(String text, Position at) implements Term {
        public Literal in(ZoneId zone) {
            return LiteralReader.timestamp(text, zone);
        }
    }

    /** A column, with perhaps its table before it and fields after it. */
    record Name(List<String> parts, Position at) implements Term {
        public Name(String name) {
            this(List.of(name), Position.NONE);
        }

        /** Splits a name at the dots that are not in backticks. Unlike in SQL, any other character stands for itself. */
        public static Name parse(String text) {
            List<String> parts = new ArrayList<>();
            StringBuilder part = new StringBuilder();
            boolean quoted = false;
            for (int i = 0; i < text.length(); i++) {
                char c = text.charAt(i);
                if (c == '`' && !(quoted && text.startsWith("`", i + 1))) {
                    quoted = !quoted;
                } else if (c == '.' && !quoted) {
                    parts.add(part.toString());
                    part.setLength(0);
                } else {
                    part.append(c);
                    i += c == '`' ? 1 : 0;
                }
            }
            if (quoted) {
                throw new GyreException(
                        "INVALID_ATTRIBUTE_NAME_SYNTAX", "A backtick in the name " + text + " is never closed.");
            }
            parts.add(part.toString());
            return new Name(parts, Position.NONE);
        }

        public String last() {
            return parts.get(parts.size() - 1);
        }

        public String sql() {
            return parts.stream().map(Names::quote).collect(Collectors.joining("."));
        }
    }

    /** The column of one particular DataFrame, which tells the sides of a self-join apart. */
    record Pinned(Origin origin, String name, Position at) implements Term {}

    /** All columns or, with a target, those of a table or the fields of a struct. */
    record Star(List<String> target, List<Name> except, Position at) implements Term {
        public static final Star ALL = new Star(List.of(), List.of(), Position.NONE);
    }

    /** Several terms where a star would stand. */
    record Spread(List<Term> terms, Position at) implements Term {}

    /** A function or, named by its symbol or keyword in lower case, an operator. */
    record Call(String name, List<Term> arguments, Modifiers modifiers, Position at) implements Term {
        public Call(String name, List<Term> arguments, Position at) {
            this(name, arguments, Modifiers.NONE, at);
        }

        public Call {
            name = name.toLowerCase(Locale.ROOT);
        }
    }

    /**
     * What only the call of an aggregate or a window function may have.
     *
     * @param ignoreNulls true for {@code IGNORE NULLS}, false for {@code RESPECT NULLS}, null for neither
     */
    record Modifiers(
            boolean distinct,
            @Nullable Boolean ignoreNulls,
            @Nullable Term filter,
            List<Ordered> withinGroup) {
        public static final Modifiers NONE = new Modifiers(false, null, null, List.of());
    }

    /** A conversion; a lenient one gives null where the other fails. */
    record Cast(Term input, DataType type, boolean lenient, Position at) implements Term {}

    /** {@code CASE}, whose branches are conditions (or values of the operand) and results by turns. */
    record Case(
            @Nullable Term operand,
            List<Term> branches,
            @Nullable Term otherwise,
            Position at) implements Term {}

    /** A struct's field or a map's value, after a dot. */
    record Field(Term input, String name, Position at) implements Term {}

    /** An argument of a higher-order function. */
    record Lambda(List<String> parameters, Term body, Position at) implements Term {}

    /** A call with {@code OVER}. */
    record Windowed(Term function, WindowSpecification window, Position at) implements Term {}

    /** A term with a name or, for a generator, with one for each of its columns. */
    record Aliased(Term input, List<String> names, Position at) implements Term {
        public Aliased(Term input, String name) {
            this(input, List.of(name), input.at());
        }
    }

    /** A term of an {@code ORDER BY}. */
    record Ordered(Term input, boolean ascending, boolean nullsFirst, Position at) implements Term {}

    /** A query as a value, or as a test of whether it has any row or one that holds the values. */
    record Subquery(Kind kind, List<Term> values, Query query, Position at) implements Term {
        /** What is asked of the query. */
        public enum Kind {
            SCALAR,
            EXISTS,
            IN
        }
    }
}
