package dev.gyre.operators.internal.function.pattern;

import dev.gyre.api.DataType;
import dev.gyre.operators.internal.DataException;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.function.Constant;
import dev.gyre.operators.internal.function.Invocation;
import dev.gyre.operators.internal.function.Rule;
import dev.gyre.operators.internal.function.Scalar;
import dev.gyre.operators.internal.function.Sql;
import dev.gyre.operators.internal.row.ArrayWriter;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.SliceBuilder;
import org.jspecify.annotations.Nullable;

/** The functions of regular expressions. */
public final class Regexes {
    private Regexes() {}

    @Scalar(
            name = "rlike",
            aliases = {"regexp", "regexp_like"},
            doc =
                    "Whether some part of the text matches one of Java's regular expressions. Also `text RLIKE regex`. Like all "
                            + "`regexp` functions, it allocates only on rare paths of `java.util.regex`, and for `${name}` in a replacement.")
    public static boolean rlike(Slice text, Slice regex, Regex engine) {
        return engine.search(text, regex).find();
    }

    @Scalar(name = "regexp_count", doc = "The number of matches.")
    public static int count(Slice text, Slice regex, Regex engine) {
        engine.search(text, regex);
        int count = 0;
        while (engine.find()) {
            count++;
        }
        return count;
    }

    @Scalar(
            name = "regexp_instr",
            doc = "The position of the first match, counting from 1, or 0. As in Spark, `group` has no effect.")
    public static int instr(Slice text, Slice regex, Regex engine) {
        return engine.search(text, regex).find()
                ? engine.characters(engine.match().start()) + 1
                : 0;
    }

    @Scalar(name = "regexp_instr")
    public static int instr(Slice text, Slice regex, int group, Regex engine) {
        return instr(text, regex, engine);
    }

    @Scalar(name = "regexp_substr", doc = "The first match; null if there is none, or it is empty.")
    public static @Nullable Slice substr(Slice text, Slice regex, Regex engine, SliceBuilder out) {
        Slice match = extract(text, regex, 0, engine, out);
        return match.length() == 0 ? null : match;
    }

    @Scalar(
            name = "regexp_extract",
            doc = "A group of the first match, by default group 1; 0 is all of it. Empty if there is none.")
    public static Slice extract(Slice text, Slice regex, int group, Regex engine, SliceBuilder out) {
        return (engine.search(text, regex).find() ? appendGroup(engine, group, out) : out).slice();
    }

    @Scalar(name = "regexp_extract")
    public static Slice extract(Slice text, Slice regex, Regex engine, SliceBuilder out) {
        return extract(text, regex, 1, engine, out);
    }

    @Scalar(name = "regexp_extract_all", doc = "A group of every match, by default group 1.")
    @Sql("ARRAY<STRING>")
    public static Slice extractAll(
            Slice text, Slice regex, int group, Regex engine, SliceBuilder match, ArrayWriter out) {
        engine.search(text, regex);
        while (engine.find()) {
            out.setSlice(out.size(), appendGroup(engine, group, match.clear()).slice());
        }
        return out.slice();
    }

    @Scalar(name = "regexp_extract_all")
    @Sql("ARRAY<STRING>")
    public static Slice extractAll(Slice text, Slice regex, Regex engine, SliceBuilder match, ArrayWriter out) {
        return extractAll(text, regex, 1, engine, match, out);
    }

    private static SliceBuilder appendGroup(Regex engine, int group, SliceBuilder out) {
        int groups = engine.match().groupCount();
        if (group < 0 || group > groups) {
            throw DataException.about(
                    "INVALID_PARAMETER_VALUE.REGEX_GROUP_INDEX",
                    "There is no group {}. The expression has " + groups + ", and 0 is the whole match.",
                    group);
        }
        return engine.appendGroup(out, group);
    }

    @Scalar(
            name = "regexp_replace",
            doc =
                    "With every match from a position on replaced. In the replacement, `$1` and `${name}` are groups, and a "
                            + "backslash escapes.")
    public static Slice replace(Slice text, Slice regex, Slice replacement, Regex engine, SliceBuilder out) {
        return replace(text, regex, replacement, 1, engine, out);
    }

    @Scalar(name = "regexp_replace")
    public static Slice replace(
            Slice text, Slice regex, Slice replacement, @Constant int position, Regex engine, SliceBuilder out) {
        if (position > Math.max(1, engine.search(text, regex).length())) {
            return text;
        }
        engine.skipTo(position - 1);
        int copied = 0;
        while (engine.find()) {
            engine.append(out, copied, engine.match().start());
            Replacement.append(replacement, engine, out);
            copied = engine.match().end();
        }
        return engine.append(out, copied, engine.length()).slice();
    }

    @Rule(name = "regexp_replace")
    public static @Nullable Expression checkPosition(Invocation call) {
        if (call.size() == 4 && call.constant(3, DataType.INT).value() instanceof Integer position && position < 1) {
            throw call.mismatch("VALUE_OUT_OF_RANGE", "the position counts from 1.");
        }
        return null;
    }

    @Scalar(
            name = "split",
            doc = "The parts between the matches of a regular expression. With a positive limit, at most so many.")
    @Sql("ARRAY<STRING>")
    public static Slice split(Slice text, Slice regex, int limit, Regex engine, SliceBuilder part, ArrayWriter out) {
        return engine.split(text, regex, limit, part, out).slice();
    }

    @Scalar(name = "split")
    @Sql("ARRAY<STRING>")
    public static Slice split(Slice text, Slice regex, Regex engine, SliceBuilder part, ArrayWriter out) {
        return split(text, regex, -1, engine, part, out);
    }
}
