package dev.gyre.engine.internal.sql;

import dev.gyre.api.DataType;
import dev.gyre.api.Row;
import dev.gyre.api.StructType;
import dev.gyre.operators.internal.Names;
import dev.gyre.operators.internal.expression.Literal;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.JavaTypes;
import dev.gyre.operators.internal.row.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Makes the terms that Java code writes. */
public final class Terms {
    private static final int MOST_LEVELS_SHOWN = 12;

    private Terms() {}

    /** A column by its name, which may have a table before it, fields after it, or be a star. */
    public static Term column(String name) {
        if (name.equals("*")) {
            return Term.Star.ALL;
        }
        return name.endsWith(".*")
                ? new Term.Star(
                        Term.Name.parse(name.substring(0, name.length() - ".*".length()))
                                .parts(),
                        List.of(),
                        Position.NONE)
                : Term.Name.parse(name);
    }

    /** A constant of the type that holds a Java value. */
    public static Term literal(@Nullable Object value) {
        if (value == null) {
            return new Term.Typed(Literal.NULL);
        }
        if (value instanceof BigDecimal || value instanceof BigInteger) {
            return new Term.Typed(Literal.of(new BigDecimal(value.toString())));
        }
        if (value instanceof Object[] || value instanceof Collection<?>) {
            Stream<?> elements =
                    value instanceof Collection<?> collection ? collection.stream() : Stream.of((Object[]) value);
            return new Term.Call("array", elements.map(Terms::literal).toList(), Position.NONE);
        }
        if (value instanceof Map<?, ?> map) {
            List<Term> entries = map.entrySet().stream()
                    .flatMap(entry -> Stream.of(literal(entry.getKey()), literal(entry.getValue())))
                    .toList();
            return new Term.Call("map", entries, Position.NONE);
        }
        if (value instanceof CharSequence || value instanceof Character) {
            return new Term.Typed(Literal.of(value.toString()));
        }
        DataType type = value instanceof Row row
                ? row.schema().asNullable()
                : JavaTypes.of(value instanceof Enum<?> constant ? constant.getDeclaringClass() : value.getClass());
        BinaryRow row = Values.row(new StructType().add("value", type), List.of(value));
        return new Term.Typed(new Literal(Values.read(row, 0, type), type));
    }

    /** {@code and} or {@code or}. A chain of them stays flat, so that it can be of any length. */
    public static Term connect(String connective, Term left, Term right) {
        List<Term> operands = Stream.of(left, right)
                .flatMap(side -> side instanceof Term.Call call && call.name().equals(connective)
                        ? call.arguments().stream()
                        : Stream.of(side))
                .toList();
        return new Term.Call(connective, operands, Position.NONE);
    }

    public static Term unaliased(Term term) {
        return term instanceof Term.Aliased aliased ? aliased.input() : term;
    }

    /** Terms as keys of an order: ascending, unless they say otherwise. */
    public static List<Term.Ordered> order(List<Term> terms) {
        return terms.stream()
                .map(term -> term instanceof Term.Ordered key ? key : new Term.Ordered(term, true, true, term.at()))
                .toList();
    }

    /** The upper levels of a term as text. */
    public static String outline(Term term) {
        return outline(term, MOST_LEVELS_SHOWN);
    }

    private static String outline(Term term, int levels) {
        Function<Term, String> inner = part -> levels == 0 ? "..." : outline(part, levels - 1);
        if (term instanceof Term.Typed typed) {
            return typed.expression().sql();
        } else if (term instanceof Term.Name name) {
            return name.sql();
        } else if (term instanceof Term.Pinned pinned) {
            return Names.quote(pinned.name());
        } else if (term instanceof Term.Field field) {
            return inner.apply(field.input()) + "." + Names.quote(field.name());
        } else if (term instanceof Term.Call call) {
            return call.arguments().stream().map(inner).collect(Collectors.joining(", ", call.name() + "(", ")"));
        } else if (term instanceof Term.Cast cast) {
            return "CAST(" + inner.apply(cast.input()) + " AS " + cast.type().sql() + ")";
        } else if (term instanceof Term.Aliased aliased) {
            return inner.apply(aliased.input()) + " AS " + String.join(", ", aliased.names());
        } else if (term instanceof Term.Ordered key) {
            return inner.apply(key.input()) + (key.ascending() ? " ASC" : " DESC");
        } else if (term instanceof Term.Windowed windowed) {
            return inner.apply(windowed.function()) + " OVER (...)";
        }
        return term instanceof Term.Star ? "*" : term instanceof Term.Case ? "CASE ... END" : "...";
    }
}
