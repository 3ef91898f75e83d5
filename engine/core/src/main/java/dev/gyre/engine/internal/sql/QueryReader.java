package dev.gyre.engine.internal.sql;

import dev.gyre.connector.Options;
import dev.gyre.engine.internal.sql.SqlParser.CommonTableContext;
import dev.gyre.engine.internal.sql.SqlParser.GroupByContext;
import dev.gyre.engine.internal.sql.SqlParser.GroupingElementContext;
import dev.gyre.engine.internal.sql.SqlParser.GroupingSetContext;
import dev.gyre.engine.internal.sql.SqlParser.GroupingSetsContext;
import dev.gyre.engine.internal.sql.SqlParser.IntersectOperatorContext;
import dev.gyre.engine.internal.sql.SqlParser.IntersectionContext;
import dev.gyre.engine.internal.sql.SqlParser.NamedWindowContext;
import dev.gyre.engine.internal.sql.SqlParser.NestedQueryContext;
import dev.gyre.engine.internal.sql.SqlParser.OrganizationContext;
import dev.gyre.engine.internal.sql.SqlParser.QueryContext;
import dev.gyre.engine.internal.sql.SqlParser.QueryPrimaryContext;
import dev.gyre.engine.internal.sql.SqlParser.SelectContext;
import dev.gyre.engine.internal.sql.SqlParser.SelectItemContext;
import dev.gyre.engine.internal.sql.SqlParser.SetOperatorContext;
import dev.gyre.engine.internal.sql.SqlParser.TableQueryContext;
import dev.gyre.engine.internal.sql.SqlParser.ValuesQueryContext;
import dev.gyre.engine.internal.sql.SqlParser.WindowClauseContext;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Builds queries from their parse trees. */
final class QueryReader {
    private final SourceText source;
    private final TermReader terms;
    private final TableReader tables;

    QueryReader(SourceText source) {
        this.source = source;
        this.terms = new TermReader(source, this);
        this.tables = new TableReader(source, terms, this);
    }

    TermReader terms() {
        return terms;
    }

    Query query(QueryContext context) {
        Query body = organized(combined(context), context.organization());
        if (context.WITH() == null) {
            return body;
        }
        List<Query.Aliased> commonTables = new ArrayList<>();
        for (CommonTableContext table : context.commonTable()) {
            commonTables.add(new Query.Aliased(
                    query(table.query()),
                    SourceText.name(table.name()),
                    SourceText.names(table.nameList()),
                    source.at(table.name())));
        }
        return new Query.With(commonTables, body);
    }

    private Query combined(QueryContext context) {
        Iterator<IntersectionContext> operands = context.intersection().iterator();
        Run run = new Run(intersection(operands.next()));
        for (SetOperatorContext operator : context.setOperator()) {
            Query.SetOperator kind = operator.UNION() != null ? Query.SetOperator.UNION : Query.SetOperator.EXCEPT;
            run.add(kind, operator.ALL() != null, intersection(operands.next()), source.at(operator));
        }
        return run.query;
    }

    private Query intersection(IntersectionContext context) {
        Iterator<QueryPrimaryContext> operands = context.queryPrimary().iterator();
        Run run = new Run(primary(operands.next()));
        for (IntersectOperatorContext operator : context.intersectOperator()) {
            run.add(Query.SetOperator.INTERSECT, operator.ALL() != null, primary(operands.next()), source.at(operator));
        }
        return run.query;
    }

    /** Set operations from left to right, where those of one kind share a node so that a long union stays flat. */
    private static final class Run {
        Query query;
        private Query.@Nullable Combined open;

        Run(Query first) {
            query = first;
        }

        void add(Query.SetOperator operator, boolean all, Query operand, Position at) {
            if (open == null || open.operator() != operator || open.all() != all) {
                open = new Query.Combined(operator, all, new ArrayList<>(List.of(query)), at);
                query = open;
            }
            open.inputs().add(operand);
        }
    }

    private Query organized(Query body, OrganizationContext context) {
        Query query = body;
        List<Term.Ordered> order = terms.order(context.sortItem());
        if (query instanceof Query.Select select && (!order.isEmpty() || context.windowClause() != null)) {
            Selection old = select.selection();
            Selection selection = new Selection(
                    old.items(),
                    old.distinct(),
                    old.grouping(),
                    old.having(),
                    windows(old.windows(), context.windowClause()),
                    old.qualify(),
                    order.isEmpty() ? old.orderBy() : order);
            query = new Query.Select(select.from(), select.where(), selection);
        } else if (!order.isEmpty()) {
            query = new Query.Sorted(query, order);
        }
        return context.limit == null && context.offset == null
                ? query
                : new Query.Limited(query, terms.optional(context.limit), terms.optional(context.offset));
    }

    private Query primary(QueryPrimaryContext context) {
        if (context instanceof SelectContext select) {
            return select(select);
        }
        if (context instanceof NestedQueryContext nested) {
            return query(nested.query());
        }
        if (context instanceof ValuesQueryContext values) {
            return tables.values(values.values());
        }
        return new Query.Named(
                source.qualifiedName(((TableQueryContext) context).qualifiedName()), false, Options.NONE);
    }

    private Query select(SelectContext context) {
        Query from = tables.from(context.fromClause(), context.lateralView());
        List<Term> items = new ArrayList<>();
        for (SelectItemContext item : context.selectItem()) {
            items.add(terms.item(item));
        }
        GroupByContext groupBy = context.groupBy();
        Selection selection = new Selection(
                items,
                context.DISTINCT() != null,
                groupBy == null ? null : source.at(groupBy).blame(() -> grouping(groupBy)),
                terms.optional(context.having),
                windows(Map.of(), context.windowClause()),
                terms.optional(context.qualify),
                List.of());
        return new Query.Select(from, terms.optional(context.where), selection);
    }

    private Map<String, WindowSpecification> windows(
            Map<String, WindowSpecification> known, @Nullable WindowClauseContext context) {
        if (context == null) {
            return known;
        }
        Map<String, WindowSpecification> windows = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        windows.putAll(known);
        for (NamedWindowContext window : context.namedWindow()) {
            String name = SourceText.name(window.name());
            if (windows.put(name, terms.window(window.windowSpecification())) != null) {
                throw source.at(window.name())
                        .error(
                                "INVALID_SQL_SYNTAX.REPETITIVE_WINDOW_DEFINITION",
                                "The window %s is defined twice. Give one of them another name.".formatted(name));
            }
        }
        return windows;
    }

    private Grouping grouping(GroupByContext context) {
        List<GroupingElementContext> elements = context.groupingElement();
        List<Term> keys = new ArrayList<>();
        boolean plain = elements.stream().allMatch(element -> element.expression() != null);
        if (plain && context.WITH() == null && context.SETS() == null) {
            elements.forEach(element -> keys.add(terms.read(element.expression())));
            return new Grouping(keys, List.of());
        }
        List<List<List<Term>>> factors =
                elements.stream().map(element -> sets(element, keys)).toList();
        if (context.SETS() != null) {
            return new Grouping(keys, members(context.groupingSets(), keys));
        }
        if (context.WITH() != null) {
            List<List<Term>> members = factors.stream().flatMap(List::stream).toList();
            return new Grouping(keys, context.CUBE() != null ? Grouping.cube(members) : Grouping.rollup(members));
        }
        return new Grouping(keys, factors.stream().reduce(List.of(List.of()), Grouping::product));
    }

    /** The sets that one element stands for. Its terms are added to the keys. */
    private List<List<Term>> sets(GroupingElementContext element, List<Term> keys) {
        if (element.expression() != null) {
            List<Term> set = TermReader.untupled(terms.read(element.expression()));
            keys.addAll(set);
            return List.of(set);
        }
        List<List<Term>> members = members(element.groupingSets(), keys);
        if (element.SETS() != null) {
            return members;
        }
        return element.CUBE() != null ? Grouping.cube(members) : Grouping.rollup(members);
    }

    private List<List<Term>> members(GroupingSetsContext context, List<Term> keys) {
        List<List<Term>> members = new ArrayList<>();
        for (GroupingSetContext set : context.groupingSet()) {
            members.addAll(set.groupingElement() == null ? List.of(List.of()) : sets(set.groupingElement(), keys));
            Grouping.requireFew(members.size());
        }
        return members;
    }
}
