package dev.gyre.engine.internal.sql;

import dev.gyre.engine.internal.sql.SqlParser.NameListContext;
import dev.gyre.engine.internal.sql.SqlParser.QualifiedNameContext;
import dev.gyre.operators.internal.Limit;
import dev.gyre.operators.internal.Settings;
import java.util.List;
import java.util.stream.Stream;
import org.antlr.v4.runtime.ParserRuleContext;
import org.antlr.v4.runtime.Token;
import org.antlr.v4.runtime.misc.Interval;
import org.jspecify.annotations.Nullable;

/** The text that is being read, and the names and places in it. */
record SourceText(String text, Settings settings) {
    Position at(Token token) {
        return between(token, token);
    }

    Position at(ParserRuleContext context) {
        return between(context.getStart(), context.getStop());
    }

    Position between(Token first, Token last) {
        return new Position(text, first.getStartIndex(), last.getStopIndex() + 1 - first.getStartIndex());
    }

    /** A part of the text with its spaces and comments. */
    static String original(ParserRuleContext context) {
        Token first = context.getStart();
        return first.getInputStream()
                .getText(Interval.of(first.getStartIndex(), context.getStop().getStopIndex()));
    }

    /** A part of a text, after white space that puts it on the line and column where it was. */
    static String inPlace(Token first, int lastIndex) {
        return "\n".repeat(first.getLine() - 1)
                + " ".repeat(first.getCharPositionInLine())
                + first.getInputStream()
                        .getText(Interval.of(first.getStartIndex(), lastIndex))
                        .stripTrailing();
    }

    static String name(ParserRuleContext context) {
        String text = context.getStart().getText();
        return text.startsWith("`") ? text.substring(1, text.length() - 1).replace("``", "`") : text;
    }

    static List<String> names(@Nullable NameListContext context) {
        return context == null
                ? List.of()
                : context.anyName().stream().map(SourceText::name).toList();
    }

    Term.Name qualifiedName(QualifiedNameContext context) {
        return new Term.Name(
                Stream.concat(Stream.of(context.name()), context.anyName().stream())
                        .map(SourceText::name)
                        .toList(),
                at(context));
    }

    void requireShallow(int nesting, Token at) {
        long most = settings.limit(Limit.NESTING);
        if (nesting > most) {
            throw at(at).error("NESTING_TOO_DEEP", Limit.NESTING.exceeded("The nesting of the SQL", most));
        }
    }
}
