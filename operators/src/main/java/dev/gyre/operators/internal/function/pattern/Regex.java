package dev.gyre.operators.internal.function.pattern;

import dev.gyre.operators.internal.DataException;
import dev.gyre.operators.internal.Limit;
import dev.gyre.operators.internal.function.CallSite;
import dev.gyre.operators.internal.function.text.TextCache;
import dev.gyre.operators.internal.function.text.Utf8;
import dev.gyre.operators.internal.row.ArrayWriter;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.SliceBuilder;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;

/**
 * Searches one text after another with {@link Pattern}, whose dialect is Spark's. The text is decoded into a buffer and
 * the matchers are reused, so that most expressions allocate nothing. Owned by one thread.
 */
public final class Regex {
    private final TextCache<Matcher> matchers;
    private final MeteredText text;
    private Matcher matcher = Pattern.compile("").matcher("");

    /** For a call whose second argument is the expression. */
    public Regex(CallSite site) {
        matchers = new TextCache<>(Regex::compile, site, 1);
        text = new MeteredText(site.settings().limit(Limit.MATCH_STEPS));
    }

    private static Matcher compile(String expression) {
        try {
            return Pattern.compile(expression).matcher("");
        } catch (PatternSyntaxException e) {
            throw DataException.about(
                    "INVALID_PARAMETER_VALUE.PATTERN",
                    "{} is not a regular expression: {}.",
                    expression,
                    e.getDescription());
        }
    }

    /** Starts on a text. Positions from here on count chars. */
    Regex search(Slice subject, Slice expression) {
        matcher = matchers.get(expression).reset(text.load(subject));
        return this;
    }

    void skipTo(int position) {
        matcher.region(position, length());
    }

    boolean find() {
        try {
            return matcher.find();
        } catch (StackOverflowError e) {
            throw DataException.about(
                    "REGEX_TOO_COMPLEX",
                    "The regular expression {} overflows the stack on a text of " + length()
                            + " characters. Repeat a class "
                            + "such as [ab]* rather than a group such as (a|b)*, or make the repetition possessive.",
                    matcher.pattern().pattern());
        }
    }

    /** The last match. */
    Matcher match() {
        return matcher;
    }

    int length() {
        return text.chars.length();
    }

    /** The number of characters before a position. */
    int characters(int position) {
        return text.chars.codePointCount(0, position);
    }

    SliceBuilder append(SliceBuilder out, int from, int to) {
        return Utf8.encode(out, text.chars, from, to);
    }

    /** Appends a group of the last match, or nothing if it took no part. */
    SliceBuilder appendGroup(SliceBuilder out, int group) {
        return append(out, matcher.start(group), matcher.end(group));
    }

    /**
     * Adds the parts between matches, as {@link String#split} with a negative limit does.
     *
     * @param limit if positive, the most parts; the last has the rest of the text
     */
    public ArrayWriter split(Slice subject, Slice expression, int limit, SliceBuilder part, ArrayWriter parts) {
        search(subject, expression);
        int start = 0;
        while (parts.size() + 1 != limit && find()) {
            // An empty expression parts the characters, so it matches neither at the end nor inside a surrogate pair.
            boolean between = matcher.end() < length() && !Character.isLowSurrogate(text.chars.charAt(matcher.end()));
            if (matcher.end() > 0 && (expression.length() > 0 || between)) {
                parts.setSlice(
                        parts.size(),
                        append(part.clear(), start, matcher.start()).slice());
                start = matcher.end();
            }
        }
        parts.setSlice(parts.size(), append(part.clear(), start, length()).slice());
        return parts;
    }

    /** Counts the matcher's reads, so that backtracking without end fails its row instead of stalling the query. */
    private static final class MeteredText implements CharSequence {
        private final StringBuilder chars = new StringBuilder();
        private final long maxReads;
        private long reads;

        MeteredText(long maxReads) {
            this.maxReads = maxReads;
        }

        MeteredText load(Slice subject) {
            Utf8.decode(subject, chars);
            reads = 0;
            return this;
        }

        @Override
        public char charAt(int index) {
            if (++reads > maxReads) {
                throw new DataException(
                        "REGEX_TOO_COMPLEX",
                        Limit.MATCH_STEPS.exceeded("The backtracking of a regular expression", maxReads));
            }
            return chars.charAt(index);
        }

        @Override
        public int length() {
            return chars.length();
        }

        @Override
        public CharSequence subSequence(int start, int end) {
            return chars.subSequence(start, end);
        }

        @Override
        public String toString() {
            return chars.toString();
        }
    }
}
