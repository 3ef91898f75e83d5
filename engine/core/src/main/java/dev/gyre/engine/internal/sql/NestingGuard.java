package dev.gyre.engine.internal.sql;

import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.tree.ErrorNode;
import org.antlr.v4.runtime.tree.ParseTreeListener;
import org.antlr.v4.runtime.tree.TerminalNode;

/** Stops the parser at the limit, also where the nesting has no parentheses, as in {@code CASE}, lambdas and types. */
final class NestingGuard implements ParseTreeListener {
    private final SourceText source;
    // The outermost expression is nested in nothing.
    private int nesting = -1;

    NestingGuard(SourceText source) {
        this.source = source;
    }

    @Override
    public void enterEveryRule(ParserRuleContext context) {
        if (nests(context)) {
            source.requireShallow(++nesting, context.getStart());
        }
    }

    @Override
    public void exitEveryRule(ParserRuleContext context) {
        if (nests(context)) {
            nesting--;
        }
    }

    @Override
    public void visitTerminal(TerminalNode node) {}

    @Override
    public void visitErrorNode(ErrorNode node) {}

    private static boolean nests(ParserRuleContext context) {
        return context.getRuleIndex() == SqlParser.RULE_expression
                || context.getRuleIndex() == SqlParser.RULE_typeArgument;
    }
}
