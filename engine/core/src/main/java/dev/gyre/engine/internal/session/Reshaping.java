package dev.gyre.engine.internal.session;

import dev.gyre.api.GyreException;
import dev.gyre.api.StructType;
import dev.gyre.engine.internal.analysis.Table;
import dev.gyre.engine.internal.plan.Deduplicate;
import dev.gyre.engine.internal.plan.Join;
import dev.gyre.engine.internal.plan.Plan;
import dev.gyre.engine.internal.plan.PlanExpressions;
import dev.gyre.engine.internal.plan.Project;
import dev.gyre.engine.internal.sql.Term;
import dev.gyre.engine.internal.sql.Terms;
import dev.gyre.operators.internal.Names;
import dev.gyre.operators.internal.expression.ColumnRef;
import dev.gyre.operators.internal.expression.Expression;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** The steps of the DataFrame API that SQL has no words for. They take names literally, dots and all. */
public final class Reshaping {
    private Reshaping() {}

    /** The first row for each value of the named columns, or of all columns if none is named. */
    public static Table deduplicate(Table input, List<String> names, boolean withinWatermark) {
        Table table = input.visible();
        if (withinWatermark && !table.plan().streaming()) {
            throw new GyreException(
                    "UNSUPPORTED_OPERATION.BATCH",
                    "Only a stream has a watermark. Use dropDuplicates for static data.");
        }
        List<Integer> keys =
                columns(table, names).stream().map(ColumnRef::index).toList();
        return table.with(new Deduplicate(table.plan(), keys, withinWatermark));
    }

    /** The visible columns of these names, or all if none is named. */
    public static List<ColumnRef> columns(Table table, List<String> names) {
        StructType schema = table.plan().schema();
        List<ColumnRef> all = IntStream.range(0, schema.size())
                .filter(i -> table.attributes().get(i).visible())
                .mapToObj(i -> ColumnRef.of(schema, i))
                .toList();
        Set<ColumnRef> named = new LinkedHashSet<>();
        for (String name : names) {
            List<ColumnRef> found =
                    all.stream().filter(column -> goesBy(column, name)).toList();
            if (found.isEmpty()) {
                throw new GyreException(
                        "UNRESOLVED_COLUMN_AMONG_FIELD_NAMES",
                        "There is no column named %s.%s"
                                .formatted(
                                        name,
                                        Names.suggest(
                                                name,
                                                all.stream()
                                                        .map(ColumnRef::name)
                                                        .toList())));
            }
            named.addAll(found);
        }
        return names.isEmpty() ? all : List.copyOf(named);
    }

    private static boolean goesBy(ColumnRef column, String name) {
        return column.name().equalsIgnoreCase(name) || name.equalsIgnoreCase("`" + column.name() + "`");
    }

    /** The items that select all columns, with new values in place of those of their names, or else at the end. */
    public static List<Term> withColumns(Table table, Map<String, Term> values) {
        requireDistinct(values.keySet());
        Map<String, Term> byName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        values.forEach((name, value) -> byName.put(name, new Term.Aliased(Terms.unaliased(value), name)));
        Set<String> existing = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        List<Term> items = new ArrayList<>();
        for (ColumnRef column : columns(table, List.of())) {
            existing.add(column.name());
            items.add(byName.getOrDefault(column.name(), new Term.Typed(column)));
        }
        values.keySet().stream()
                .filter(name -> !existing.contains(name))
                .map(byName::get)
                .forEach(items::add);
        return items;
    }

    /** The items that select all columns, some under new names. Names that no column has are ignored. */
    public static List<Term> renamed(Table table, Map<String, String> newNames) {
        Map<String, String> byOldName = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        byOldName.putAll(newNames);
        List<Term> items = new ArrayList<>();
        for (ColumnRef column : columns(table, List.of())) {
            String name = byOldName.get(column.name());
            items.add(name == null ? new Term.Typed(column) : new Term.Aliased(new Term.Typed(column), name));
        }
        return items;
    }

    /** The items that select all other columns. */
    public static List<Term> without(Table table, Predicate<ColumnRef> dropped) {
        return columns(table, List.of()).stream()
                .filter(dropped.negate())
                .<Term>map(Term.Typed::new)
                .toList();
    }

    /** Two tables with their columns, and the fields of their structs, in one order. */
    public static List<Table> alignedByName(Table first, Table second, boolean allowMissing) {
        List<Plan> plans = List.of(first.visible().plan(), second.visible().plan());
        plans.forEach(plan -> requireDistinct(plan.schema().fieldNames()));
        StructType all = (StructType)
                StructEdits.merged(plans.get(0).schema(), plans.get(1).schema());
        List<Table> aligned = new ArrayList<>();
        for (Plan plan : plans) {
            List<Expression> columns =
                    StructEdits.arranged(plan.schema(), PlanExpressions.columns(plan)::get, all, allowMissing);
            aligned.add(Table.of(new Project(plan, columns, all.fieldNames())));
        }
        boolean firstIsUnchanged =
                aligned.get(0).plan().schema().equals(plans.get(0).schema());
        return List.of(firstIsUnchanged ? first : aligned.get(0), aligned.get(1));
    }

    /** The kind of join that Spark's name stands for. */
    public static Join.Kind joinKind(String name) {
        return switch (name.toLowerCase(Locale.ROOT).replace("_", "")) {
            case "inner", "cross" -> Join.Kind.INNER;
            case "left", "leftouter" -> Join.Kind.LEFT;
            case "right", "rightouter" -> Join.Kind.RIGHT;
            case "outer", "full", "fullouter" -> Join.Kind.FULL;
            case "semi", "leftsemi" -> Join.Kind.SEMI;
            case "anti", "leftanti" -> Join.Kind.ANTI;
            default ->
                throw new GyreException(
                        "UNSUPPORTED_JOIN_TYPE",
                        "There is no join of type %s.%s"
                                .formatted(
                                        name,
                                        Names.suggest(
                                                name,
                                                List.of(
                                                        "inner",
                                                        "cross",
                                                        "left",
                                                        "right",
                                                        "full",
                                                        "left_semi",
                                                        "left_anti"))));
        };
    }

    private static void requireDistinct(Collection<String> names) {
        Set<String> seen = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);
        for (String name : names) {
            if (!seen.add(name)) {
                throw new GyreException(
                        "COLUMN_ALREADY_EXISTS", "Two columns are named %s. Rename one.".formatted(name));
            }
        }
    }
}
