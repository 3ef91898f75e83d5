package dev.gyre.engine.internal.sql;

import dev.gyre.engine.internal.sql.SqlParser.BetweenContext;
import dev.gyre.engine.internal.sql.SqlParser.BitOrContext;
import dev.gyre.engine.internal.sql.SqlParser.ComparisonContext;
import dev.gyre.engine.internal.sql.SqlParser.ConjunctionContext;
import dev.gyre.engine.internal.sql.SqlParser.ExpressionContext;
import dev.gyre.engine.internal.sql.SqlParser.InContext;
import dev.gyre.engine.internal.sql.SqlParser.IsContext;
import dev.gyre.engine.internal.sql.SqlParser.LikeContext;
import dev.gyre.engine.internal.sql.SqlParser.LikeManyContext;
import dev.gyre.engine.internal.sql.SqlParser.NegationContext;
import dev.gyre.engine.internal.sql.SqlParser.NumberLiteralContext;
import dev.gyre.engine.internal.sql.SqlParser.PredicateContext;
import dev.gyre.engine.internal.sql.SqlParser.ShiftContext;
import dev.gyre.engine.internal.sql.SqlParser.ShiftOperatorContext;
import dev.gyre.engine.internal.sql.SqlParser.SumContext;
import dev.gyre.engine.internal.sql.SqlParser.UnaryContext;
import dev.gyre.operators.internal.expression.Literal;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;

/** Turns the operators of an expression into calls. */
final class OperatorReader {
    private static final List<String> BITWISE_TIGHTEST_FIRST = List.of("&", "^", "|");

    private final SourceText source;
    private final TermReader terms;
    private final QueryReader queries;

    OperatorReader(SourceText source, TermReader terms, QueryReader queries) {
        this.source = source;
        this.terms = terms;
        this.queries = queries;
    }

    Term expression(ExpressionContext context) {
        List<Term> alternatives = new ArrayList<>();
        for (ConjunctionContext conjunction : context.conjunction()) {
            List<Term> conditions = new ArrayList<>();
            for (NegationContext negation : conjunction.negation()) {
                conditions.add(negation(negation));
            }
            alternatives.add(connect("and", conditions, conjunction));
        }
        return connect("or", alternatives, context);
    }

    private Term connect(String connective, List<Term> operands, ParserRuleContext context) {
        return operands.size() == 1 ? operands.get(0) : new Term.Call(connective, operands, source.at(context));
    }

    private Term negation(NegationContext context) {
        Term term = comparison(context.comparison());
        if (context.predicate() != null) {
            term = predicate(term, context.predicate(), source.at(context));
        }
        for (int i = context.negator().size(); i > 0; i--) {
            term = not(true, term);
        }
        return term;
    }

    private Term predicate(Term value, PredicateContext context, Position at) {
        if (context instanceof BetweenContext between) {
            List<Term> operands = List.of(value, comparison(between.comparison(0)), comparison(between.comparison(1)));
            return not(between.negator() != null, new Term.Call("between", operands, at));
        }
        if (context instanceof InContext in) {
            return not(in.negator() != null, in(value, in, at));
        }
        if (context instanceof LikeManyContext like) {
            List<Term> tests = new ArrayList<>();
            for (Term pattern : terms.all(like.expressions())) {
                Term test = new Term.Call(like.LIKE() != null ? "like" : "ilike", List.of(value, pattern), at);
                tests.add(not(like.negator() != null, test));
            }
            return connect(like.ALL() != null ? "and" : "or", tests, like);
        }
        if (context instanceof LikeContext like) {
            return not(like.negator() != null, like(value, like, at));
        }
        return is(value, (IsContext) context, at);
    }

    private Term in(Term value, InContext in, Position at) {
        if (in.query() != null) {
            return new Term.Subquery(Term.Subquery.Kind.IN, TermReader.untupled(value), queries.query(in.query()), at);
        }
        List<Term> operands = new ArrayList<>(List.of(value));
        operands.addAll(terms.all(in.expressions()));
        return new Term.Call("in", operands, at);
    }

    private Term like(Term value, LikeContext like, Position at) {
        List<Term> operands = new ArrayList<>(List.of(value, comparison(like.comparison())));
        if (like.text() != null) {
            operands.add(new Term.Typed(Literal.of(LiteralReader.text(like.text()))));
        }
        return new Term.Call(like.LIKE() != null ? "like" : like.ILIKE() != null ? "ilike" : "rlike", operands, at);
    }

    private Term is(Term value, IsContext is, Position at) {
        boolean negated = is.NOT() != null;
        if (is.DISTINCT() != null) {
            return not(!negated, new Term.Call("<=>", List.of(value, comparison(is.comparison())), at));
        }
        if (is.TRUE() != null || is.FALSE() != null) {
            Term truth = new Term.Typed(is.TRUE() != null ? Literal.TRUE : Literal.FALSE);
            return not(negated, new Term.Call("<=>", List.of(value, truth), at));
        }
        return new Term.Call(negated ? "isnotnull" : "isnull", List.of(value), at);
    }

    private static Term not(boolean negated, Term term) {
        return negated ? new Term.Call("not", List.of(term), term.at()) : term;
    }

    private Term comparison(ComparisonContext context) {
        return chain(context.bitOr(), context.operators, this::bitwise);
    }

    private Term bitwise(BitOrContext context) {
        List<Term> operands = new ArrayList<>();
        for (ShiftContext operand : context.shift()) {
            operands.add(shift(operand));
        }
        List<Token> operators = context.operators;
        for (String symbol : BITWISE_TIGHTEST_FIRST) {
            List<Term> merged = new ArrayList<>(operands.subList(0, 1));
            List<Token> looser = new ArrayList<>();
            for (int i = 0; i < operators.size(); i++) {
                if (operators.get(i).getText().equals(symbol)) {
                    merged.add(binary(operators.get(i), merged.remove(merged.size() - 1), operands.get(i + 1)));
                } else {
                    merged.add(operands.get(i + 1));
                    looser.add(operators.get(i));
                }
            }
            operands = merged;
            operators = looser;
        }
        return operands.get(0);
    }

    private Term shift(ShiftContext context) {
        List<SumContext> operands = context.sum();
        Term term = sum(operands.get(0));
        int next = 1;
        for (ShiftOperatorContext operator : context.shiftOperator()) {
            term = new Term.Call(operator.getText(), List.of(term, sum(operands.get(next++))), source.at(operator));
        }
        return term;
    }

    Term sum(SumContext context) {
        return chain(
                context.product(),
                context.operators,
                product -> chain(product.unary(), product.operators, this::unary));
    }

    private <C> Term chain(List<C> operands, List<Token> operators, Function<C, Term> read) {
        Term term = read.apply(operands.get(0));
        for (int i = 0; i < operators.size(); i++) {
            term = binary(operators.get(i), term, read.apply(operands.get(i + 1)));
        }
        return term;
    }

    private Term binary(Token operator, Term left, Term right) {
        String name = switch (operator.getText()) {
            case "==", "<>", "!=" -> "=";
            case "!>" -> "<=";
            case "!<" -> ">=";
            case "||" -> "concat";
            default -> operator.getText();
        };
        boolean negated = operator.getText().equals("<>") || operator.getText().equals("!=");
        return not(negated, new Term.Call(name, List.of(left, right), source.at(operator)));
    }

    private Term unary(UnaryContext context) {
        int signs = context.operators.size();
        Term term;
        if (signs > 0
                && context.operators.get(signs - 1).getText().equals("-")
                && context.primary() instanceof NumberLiteralContext number) {
            Position at = source.at(context);
            term = new Term.Typed(at.blame(() -> LiteralReader.number("-" + number.getText())), at);
            signs--;
        } else {
            term = context.primary().accept(terms);
        }
        term = terms.suffixed(term, context);
        for (int i = signs - 1; i >= 0; i--) {
            Token sign = context.operators.get(i);
            term = new Term.Call(sign.getText(), List.of(term), source.at(sign));
        }
        return term;
    }
}
