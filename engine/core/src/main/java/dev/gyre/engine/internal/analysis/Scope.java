package dev.gyre.engine.internal.analysis;

import dev.gyre.api.GyreException;
import dev.gyre.api.StructField;
import dev.gyre.api.StructType;
import dev.gyre.engine.internal.sql.Position;
import dev.gyre.engine.internal.sql.Term;
import dev.gyre.operators.internal.Names;
import dev.gyre.operators.internal.expression.ColumnRef;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Field;
import dev.gyre.operators.internal.expression.Literal;
import dev.gyre.operators.internal.function.FunctionRegistry;
import java.util.ArrayList;
import java.util.List;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the columns of a table by their names. */
public final class Scope {
    private static final int MOST_QUALIFIERS = 3;

    private final Table table;
    private final StructType schema;
    private final FunctionRegistry functions;
    private final int farthest;

    private Scope(Table table, FunctionRegistry functions, int farthest) {
        this.table = table;
        this.schema = table.plan().schema();
        this.functions = functions;
        this.farthest = farthest;
    }

    public static Scope of(Table table, FunctionRegistry functions) {
        return new Scope(table, functions, Attribute.MERGED);
    }

    /** A scope that also has what projections have dropped, as filters and orders do. */
    static Scope withDropped(Table table, FunctionRegistry functions) {
        return new Scope(table, functions, Integer.MAX_VALUE);
    }

    /** A column, and how many parts of a name it took to say which. */
    record Match(ColumnRef column, int parts) {}

    @Nullable
    Match match(Term.Name name) {
        List<String> parts = name.parts();
        for (int qualifiers = Math.min(parts.size() - 1, MOST_QUALIFIERS); qualifiers >= 0; qualifiers--) {
            List<String> qualifier = parts.subList(0, qualifiers);
            String column = parts.get(qualifiers);
            List<Integer> found =
                    best(attribute -> attribute.name().equalsIgnoreCase(column) && attribute.belongsTo(qualifier)
                            ? Integer.MAX_VALUE - attribute.distance()
                            : 0);
            if (found.size() > 1) {
                throw ambiguous(name, found);
            }
            if (found.size() == 1) {
                return new Match(column(found.get(0), column), qualifiers + 1);
            }
        }
        return null;
    }

    /** The column or nested field of this name, or null. */
    @Nullable
    Expression find(Term.Name name) {
        Match match = match(name);
        return match == null ? null : fields(match.column(), name, match.parts());
    }

    /** What the rest of a name picks from a value. */
    Expression fields(Expression value, Term.Name name, int partsUsed) {
        Expression result = value;
        for (String field : name.parts().subList(partsUsed, name.parts().size())) {
            result = functions.resolve("[]", result, Literal.of(field));
        }
        return result;
    }

    /** The positions of the columns that a term names: none if it is unknown, or is not a plain column. */
    public List<Integer> positions(Term term) {
        if (term instanceof Term.Pinned pinned) {
            return candidates(pinned).isEmpty()
                    ? List.of()
                    : List.of(find(pinned).index());
        }
        if (!(term instanceof Term.Name name)) {
            return List.of();
        }
        List<String> qualifier = name.parts().subList(0, name.parts().size() - 1);
        return best(
                attribute -> attribute.name().equalsIgnoreCase(name.last()) && attribute.belongsTo(qualifier) ? 1 : 0);
    }

    /** The term that means this table's column, field or star, and no other of that name. */
    public Term pin(Term term) {
        if (term instanceof Term.Name name) {
            return pinName(name);
        }
        List<Term> columns = expand(List.of(term));
        if (columns.stream().anyMatch(Term.Aliased.class::isInstance)) {
            return term;
        }
        return new Term.Spread(
                columns.stream()
                        .map(column -> pinColumn((ColumnRef) ((Term.Typed) column).expression()))
                        .toList(),
                term.at());
    }

    private Term pinColumn(ColumnRef column) {
        return new Term.Pinned(table.attributes().get(column.index()).origin(), column.name(), Position.NONE);
    }

    private Term pinName(Term.Name name) {
        Match match = match(name);
        if (match == null) {
            throw unresolved(name, List.of());
        }
        Expression unused = fields(match.column(), name, match.parts());
        Term term = pinColumn(match.column());
        for (String field : name.parts().subList(match.parts(), name.parts().size())) {
            term = new Term.Field(term, field, name.at());
        }
        return term;
    }

    /** The positions that a DataFrame's column may mean here: none, one, or more after a self-join. */
    List<Integer> candidates(Term.Pinned pinned) {
        return best(attribute -> attribute.origin().kinship(pinned.origin()));
    }

    ColumnRef find(Term.Pinned pinned) {
        List<Integer> found = candidates(pinned);
        if (found.isEmpty()) {
            throw new GyreException(
                    "CANNOT_RESOLVE_DATAFRAME_COLUMN",
                    "The column %s belongs to another DataFrame, or has been replaced since. Use col(\"%<s\") for the one of that name here."
                            .formatted(pinned.name()));
        }
        if (found.size() > 1) {
            throw new GyreException(
                    "AMBIGUOUS_COLUMN_REFERENCE",
                    "The column %s is on both sides of a join. Name the sides with as(\"a\") and as(\"b\"), and write col(\"a.%<s\")."
                            .formatted(pinned.name()));
        }
        return column(found.get(0), pinned.name());
    }

    /** The positions with the highest score above zero. Copies of one column count once. */
    private List<Integer> best(ToIntFunction<Attribute> score) {
        List<Integer> best = new ArrayList<>();
        int highest = 1;
        for (int i = 0; i < table.size(); i++) {
            Attribute attribute = table.attributes().get(i);
            int points = attribute.distance() > farthest ? 0 : score.applyAsInt(attribute);
            if (points > highest) {
                highest = points;
                best.clear();
            }
            if (points == highest
                    && (best.isEmpty() || table.attributes().get(best.get(0)).origin() != attribute.origin())) {
                best.add(i);
            }
        }
        return best;
    }

    ColumnRef column(int position, String name) {
        StructField field = schema.field(position);
        return new ColumnRef(position, name, field.dataType(), field.nullable());
    }

    /** The terms with each star replaced by what it stands for. */
    public List<Term> expand(List<Term> terms) {
        List<Term> expanded = new ArrayList<>();
        for (Term term : terms) {
            if (term instanceof Term.Star star) {
                expanded.addAll(star.at().blame(() -> expand(star)));
            } else {
                expanded.addAll(term instanceof Term.Spread spread ? spread.terms() : List.of(term));
            }
        }
        return expanded;
    }

    private List<Term> expand(Term.Star star) {
        List<Term> columns = new ArrayList<>();
        for (int distance :
                star.target().isEmpty() ? List.of(Attribute.VISIBLE) : List.of(Attribute.MERGED, Attribute.VISIBLE)) {
            for (int i = 0; i < table.size(); i++) {
                Attribute attribute = table.attributes().get(i);
                if (attribute.distance() == distance && attribute.belongsTo(star.target())) {
                    columns.add(new Term.Typed(column(i, attribute.name()), star.at()));
                }
            }
        }
        if (columns.isEmpty() && !star.target().isEmpty()) {
            columns = structFields(new Term.Name(star.target(), star.at()));
        }
        for (Term.Name excluded : star.except()) {
            exclude(columns, excluded, star);
        }
        return columns;
    }

    private List<Term> structFields(Term.Name target) {
        Expression struct = find(target);
        if (struct == null) {
            List<String> known = table.attributes().stream()
                    .flatMap(attribute -> Stream.concat(attribute.qualifier().stream(), Stream.of(attribute.name())))
                    .toList();
            throw new GyreException(
                    "CANNOT_RESOLVE_STAR_EXPAND",
                    "There is no table or struct named %s.%s"
                            .formatted(target.sql(), Names.suggest(target.last(), known)));
        }
        if (!(struct.type() instanceof StructType type)) {
            throw new GyreException(
                    "CANNOT_RESOLVE_STAR_EXPAND",
                    "Only a table or a struct has a .*, and %s is %s."
                            .formatted(target.sql(), struct.type().sql()));
        }
        List<Term> fields = new ArrayList<>();
        for (int i = 0; i < type.size(); i++) {
            fields.add(new Term.Aliased(
                    new Term.Typed(new Field(struct, i), target.at()),
                    type.field(i).name()));
        }
        return fields;
    }

    private void exclude(List<Term> columns, Term.Name excluded, Term.Star star) {
        Term.Name whole = new Term.Name(
                Stream.concat(star.target().stream(), excluded.parts().stream()).toList(), excluded.at());
        Expression value = excluded.at().blame(() -> find(whole));
        if (value == null) {
            throw unresolved(excluded, List.of());
        }
        String unwanted = Equivalence.text(value);
        if (!columns.removeIf(column ->
                (column instanceof Term.Aliased field ? field.input() : column) instanceof Term.Typed typed
                        && Equivalence.text(typed.expression()).equals(unwanted))) {
            throw excluded.at()
                    .error(
                            "EXCEPT_OVERLAPPING_COLUMNS",
                            "%s is not among the columns that are left. EXCEPT takes whole columns, each once."
                                    .formatted(excluded.sql()));
        }
    }

    GyreException unresolved(Term.Name name, List<String> alsoKnown) {
        boolean qualified = name.parts().size() > 1;
        List<String> known = new ArrayList<>(alsoKnown);
        for (Attribute attribute : table.attributes()) {
            if (attribute.visible()) {
                known.add(Names.quote(attribute.name()));
                if (qualified) {
                    known.add(attribute.sql());
                }
            }
        }
        return name.at()
                .error(
                        known.isEmpty() ? "UNRESOLVED_COLUMN.WITHOUT_SUGGESTION" : "UNRESOLVED_COLUMN.WITH_SUGGESTION",
                        "There is no column named %s.%s".formatted(name.sql(), Names.suggest(name.sql(), known)));
    }

    private GyreException ambiguous(Term.Name name, List<Integer> positions) {
        List<String> meanings = positions.stream()
                .map(i -> table.attributes().get(i).sql())
                .distinct()
                .toList();
        return name.at()
                .error(
                        "AMBIGUOUS_REFERENCE",
                        meanings.size() > 1
                                ? "%s is ambiguous. Write %s.".formatted(name.sql(), String.join(" or ", meanings))
                                : "%s is ambiguous: %d columns have that name. Rename one, or give their tables aliases."
                                        .formatted(name.sql(), positions.size()));
    }
}
