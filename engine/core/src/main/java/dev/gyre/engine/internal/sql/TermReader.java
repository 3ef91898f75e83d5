package dev.gyre.engine.internal.sql;

import dev.gyre.api.DataType;
import dev.gyre.engine.internal.sql.SqlParser.AllColumnsContext;
import dev.gyre.engine.internal.sql.SqlParser.ArgumentContext;
import dev.gyre.engine.internal.sql.SqlParser.CallContext;
import dev.gyre.engine.internal.sql.SqlParser.CaseExpressionContext;
import dev.gyre.engine.internal.sql.SqlParser.CastContext;
import dev.gyre.engine.internal.sql.SqlParser.CastSuffixContext;
import dev.gyre.engine.internal.sql.SqlParser.ColumnNameContext;
import dev.gyre.engine.internal.sql.SqlParser.DataTypeContext;
import dev.gyre.engine.internal.sql.SqlParser.ExistsContext;
import dev.gyre.engine.internal.sql.SqlParser.ExpressionContext;
import dev.gyre.engine.internal.sql.SqlParser.ExpressionsContext;
import dev.gyre.engine.internal.sql.SqlParser.ExtractContext;
import dev.gyre.engine.internal.sql.SqlParser.FieldContext;
import dev.gyre.engine.internal.sql.SqlParser.FieldSuffixContext;
import dev.gyre.engine.internal.sql.SqlParser.FrameBoundContext;
import dev.gyre.engine.internal.sql.SqlParser.IndexSuffixContext;
import dev.gyre.engine.internal.sql.SqlParser.IntervalLiteralContext;
import dev.gyre.engine.internal.sql.SqlParser.KeywordLiteralContext;
import dev.gyre.engine.internal.sql.SqlParser.NullTreatmentContext;
import dev.gyre.engine.internal.sql.SqlParser.NumberLiteralContext;
import dev.gyre.engine.internal.sql.SqlParser.ParenthesizedContext;
import dev.gyre.engine.internal.sql.SqlParser.PositionContext;
import dev.gyre.engine.internal.sql.SqlParser.SelectItemContext;
import dev.gyre.engine.internal.sql.SqlParser.SortItemContext;
import dev.gyre.engine.internal.sql.SqlParser.StarContext;
import dev.gyre.engine.internal.sql.SqlParser.StarSuffixContext;
import dev.gyre.engine.internal.sql.SqlParser.SubqueryContext;
import dev.gyre.engine.internal.sql.SqlParser.SubstringContext;
import dev.gyre.engine.internal.sql.SqlParser.SuffixContext;
import dev.gyre.engine.internal.sql.SqlParser.SumContext;
import dev.gyre.engine.internal.sql.SqlParser.TextLiteralContext;
import dev.gyre.engine.internal.sql.SqlParser.TrimContext;
import dev.gyre.engine.internal.sql.SqlParser.TypedLiteralContext;
import dev.gyre.engine.internal.sql.SqlParser.UnaryContext;
import dev.gyre.engine.internal.sql.SqlParser.WhenClauseContext;
import dev.gyre.engine.internal.sql.SqlParser.WindowSpecificationContext;
import dev.gyre.operators.internal.Ddl;
import dev.gyre.operators.internal.expression.Literal;
import dev.gyre.operators.internal.over.Frame;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.jspecify.annotations.Nullable;

/** Builds the terms of expressions from their parse trees. */
final class TermReader extends SqlBaseVisitor<Term> {
    private static final Set<String> TAKE_A_UNIT =
            Set.of("timestampadd", "dateadd", "date_add", "timestampdiff", "datediff", "date_diff", "timediff");
    private static final int ARGUMENTS_WITH_A_UNIT = 3;

    private final SourceText source;
    private final QueryReader queries;
    private final OperatorReader operators;

    TermReader(SourceText source, QueryReader queries) {
        this.source = source;
        this.queries = queries;
        this.operators = new OperatorReader(source, this, queries);
    }

    /** The members of {@code (a, b)}, or else the term alone. */
    static List<Term> untupled(Term term) {
        return term instanceof Term.Call call && call.name().equals("struct") ? call.arguments() : List.of(term);
    }

    Term read(ExpressionContext context) {
        return operators.expression(context);
    }

    @Nullable
    Term optional(@Nullable ExpressionContext context) {
        return context == null ? null : read(context);
    }

    List<Term> all(@Nullable ExpressionsContext context) {
        return context == null
                ? List.of()
                : context.expression().stream().map(this::read).toList();
    }

    Term item(SelectItemContext context) {
        Term term = read(context.expression());
        ParserRuleContext alias = context.anyName() != null ? context.anyName() : context.bareAlias();
        List<String> names = alias != null ? List.of(SourceText.name(alias)) : SourceText.names(context.nameList());
        return names.isEmpty() ? term : new Term.Aliased(term, names, source.at(context));
    }

    List<Term.Ordered> order(List<SortItemContext> items) {
        return items.stream()
                .map(item -> {
                    boolean ascending = item.DESC() == null;
                    boolean nullsFirst = item.NULLS() == null ? ascending : item.FIRST() != null;
                    return new Term.Ordered(read(item.expression()), ascending, nullsFirst, source.at(item));
                })
                .toList();
    }

    DataType type(DataTypeContext context) {
        return source.at(context).blame(() -> Ddl.type(SourceText.original(context), source.settings()));
    }

    WindowSpecification window(WindowSpecificationContext context) {
        ParserRuleContext base = context.name() != null ? context.name() : context.base;
        WindowSpecification.Extent extent = null;
        if (!context.frameBound().isEmpty()) {
            extent = new WindowSpecification.Extent(
                    context.ROWS() != null ? Frame.Kind.ROWS : Frame.Kind.RANGE,
                    edge(context.frameBound(0)),
                    context.BETWEEN() != null
                            ? edge(context.frameBound(1))
                            : new WindowSpecification.Edge(Frame.Side.CURRENT_ROW, null));
        }
        return new WindowSpecification(
                base == null ? null : SourceText.name(base),
                all(context.expressions()),
                order(context.sortItem()),
                extent);
    }

    private WindowSpecification.Edge edge(FrameBoundContext context) {
        boolean before = context.PRECEDING() != null;
        if (context.sum() != null) {
            return new WindowSpecification.Edge(
                    before ? Frame.Side.PRECEDING : Frame.Side.FOLLOWING, operators.sum(context.sum()));
        }
        Frame.Side unbounded = before ? Frame.Side.UNBOUNDED_PRECEDING : Frame.Side.UNBOUNDED_FOLLOWING;
        return new WindowSpecification.Edge(context.CURRENT() != null ? Frame.Side.CURRENT_ROW : unbounded, null);
    }

    /** A primary with its fields, subscripts and casts. Dots after a name lengthen it, since it may be a table's. */
    Term suffixed(Term primary, UnaryContext context) {
        List<SuffixContext> suffixes = context.suffix();
        source.requireShallow(suffixes.size(), context.getStart());
        Term term = primary;
        for (SuffixContext suffix : suffixes) {
            Position at = source.between(context.primary().getStart(), suffix.getStop());
            if (suffix instanceof FieldSuffixContext field) {
                String name = SourceText.name(field.anyName());
                term = term instanceof Term.Name before
                        ? new Term.Name(
                                Stream.concat(before.parts().stream(), Stream.of(name))
                                        .toList(),
                                at)
                        : new Term.Field(term, name, at);
            } else if (suffix instanceof IndexSuffixContext index) {
                term = new Term.Call("[]", List.of(term, read(index.expression())), at);
            } else if (suffix instanceof CastSuffixContext cast) {
                term = new Term.Cast(term, type(cast.dataType()), false, at);
            } else if (term instanceof Term.Name target) {
                term = star(target.parts(), ((StarSuffixContext) suffix).star(), at);
            } else {
                throw at.error("PARSE_SYNTAX_ERROR", "Only a name can precede .*. Give the value one in a subquery.");
            }
        }
        return term;
    }

    private Term star(List<String> target, StarContext context, Position at) {
        return new Term.Star(
                target,
                context.qualifiedName().stream().map(source::qualifiedName).toList(),
                at);
    }

    private Term literal(ParserRuleContext context, Supplier<Literal> value) {
        Position at = source.at(context);
        return new Term.Typed(at.blame(value), at);
    }

    @Override
    public Term visitKeywordLiteral(KeywordLiteralContext context) {
        return literal(
                context,
                () -> context.NULL() != null ? Literal.NULL : context.TRUE() != null ? Literal.TRUE : Literal.FALSE);
    }

    @Override
    public Term visitNumberLiteral(NumberLiteralContext context) {
        return literal(context, () -> LiteralReader.number(context.getText()));
    }

    @Override
    public Term visitTextLiteral(TextLiteralContext context) {
        return literal(context, () -> Literal.of(LiteralReader.text(context.text())));
    }

    @Override
    public Term visitIntervalLiteral(IntervalLiteralContext context) {
        return literal(context, () -> LiteralReader.interval(context.interval()));
    }

    @Override
    public Term visitTypedLiteral(TypedLiteralContext context) {
        String text = LiteralReader.string(context.getStop());
        String type = context.getStart().getText();
        return type.equalsIgnoreCase("TIMESTAMP") || type.equalsIgnoreCase("TIMESTAMP_LTZ")
                ? new Term.Timestamp(text, source.at(context))
                : literal(context, () -> LiteralReader.typed(type, text));
    }

    @Override
    public Term visitAllColumns(AllColumnsContext context) {
        return star(List.of(), context.star(), source.at(context));
    }

    @Override
    public Term visitCaseExpression(CaseExpressionContext context) {
        List<Term> branches = new ArrayList<>();
        for (WhenClauseContext when : context.whenClause()) {
            branches.add(read(when.expression(0)));
            branches.add(read(when.expression(1)));
        }
        return new Term.Case(optional(context.operand), branches, optional(context.otherwise), source.at(context));
    }

    @Override
    public Term visitCast(CastContext context) {
        return new Term.Cast(
                read(context.expression()), type(context.dataType()), context.TRY_CAST() != null, source.at(context));
    }

    @Override
    public Term visitExists(ExistsContext context) {
        return new Term.Subquery(
                Term.Subquery.Kind.EXISTS, List.of(), queries.query(context.query()), source.at(context));
    }

    @Override
    public Term visitSubquery(SubqueryContext context) {
        return new Term.Subquery(
                Term.Subquery.Kind.SCALAR, List.of(), queries.query(context.query()), source.at(context));
    }

    @Override
    public Term visitExtract(ExtractContext context) {
        String field = context.name() != null ? SourceText.name(context.name()) : LiteralReader.text(context.text());
        return new Term.Call(
                "extract",
                List.of(new Term.Typed(Literal.of(field)), operators.sum(context.sum())),
                source.at(context));
    }

    @Override
    public Term visitTrim(TrimContext context) {
        String name = context.LEADING() != null ? "ltrim" : context.TRAILING() != null ? "rtrim" : "trim";
        return keywordCall(name, context.sum(), context);
    }

    @Override
    public Term visitPosition(PositionContext context) {
        return keywordCall("locate", context.sum(), context);
    }

    @Override
    public Term visitSubstring(SubstringContext context) {
        return keywordCall(context.OVERLAY() != null ? "overlay" : "substring", context.sum(), context);
    }

    private Term keywordCall(String name, List<SumContext> arguments, ParserRuleContext context) {
        return new Term.Call(name, arguments.stream().map(operators::sum).toList(), source.at(context));
    }

    @Override
    public Term visitCall(CallContext context) {
        String name = SourceText.name(context.name()).toLowerCase(Locale.ROOT);
        List<Term> arguments = new ArrayList<>();
        for (ArgumentContext argument : context.argument()) {
            arguments.add(argument(argument));
        }
        if (TAKE_A_UNIT.contains(name)
                && arguments.size() == ARGUMENTS_WITH_A_UNIT
                && arguments.get(0) instanceof Term.Name unit) {
            arguments.set(0, new Term.Typed(Literal.of(unit.sql()), unit.at()));
            name = name.endsWith("add") ? "timestampadd" : "timestampdiff";
        }
        NullTreatmentContext nulls = context.inner != null ? context.inner : context.outer;
        Term.Modifiers modifiers = new Term.Modifiers(
                context.DISTINCT() != null,
                nulls == null ? null : nulls.IGNORE() != null,
                optional(context.filter),
                order(context.sortItem()));
        Term call = new Term.Call(name, arguments, modifiers, source.at(context));
        return context.OVER() == null
                ? call
                : new Term.Windowed(call, window(context.windowSpecification()), source.at(context));
    }

    private Term argument(ArgumentContext context) {
        if (context.field() != null) {
            return field(context.field());
        }
        List<String> parameters = context.name() != null
                ? List.of(SourceText.name(context.name()))
                : SourceText.names(context.nameList());
        return new Term.Lambda(parameters, read(context.expression()), source.at(context));
    }

    private Term field(FieldContext context) {
        Term value = read(context.expression());
        return context.anyName() == null ? value : new Term.Aliased(value, SourceText.name(context.anyName()));
    }

    @Override
    public Term visitColumnName(ColumnNameContext context) {
        return new Term.Name(List.of(SourceText.name(context.name())), source.at(context));
    }

    @Override
    public Term visitParenthesized(ParenthesizedContext context) {
        List<FieldContext> fields = context.field();
        if (fields.size() == 1 && fields.get(0).anyName() == null) {
            return read(fields.get(0).expression());
        }
        return new Term.Call("struct", fields.stream().map(this::field).toList(), source.at(context));
    }
}
