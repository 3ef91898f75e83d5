package dev.gyre.operators.internal.function.pattern;

import dev.gyre.api.GyreException;
import dev.gyre.operators.internal.function.CallSite;
import dev.gyre.operators.internal.function.Constant;
import dev.gyre.operators.internal.function.Scalar;
import dev.gyre.operators.internal.function.text.Casing;
import dev.gyre.operators.internal.function.text.Steps;
import dev.gyre.operators.internal.function.text.TextCache;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.SliceBuilder;
import java.util.Locale;
import java.util.function.Function;
import java.util.function.UnaryOperator;

/** {@code LIKE} and {@code ILIKE}. */
public final class Likes {
    private Likes() {}

    /** The compiled patterns of one call, whose third argument, if any, is the escape character. */
    public static final class Compiled extends TextCache<LikePattern> {
        public Compiled(CallSite site) {
            super(compiler(site, UnaryOperator.identity()), site, 1);
        }
    }

    /** The same in lower case. */
    public static final class CompiledLower extends TextCache<LikePattern> {
        public CompiledLower(CallSite site) {
            super(compiler(site, pattern -> pattern.toLowerCase(Locale.ROOT)), site, 1);
        }
    }

    private static Function<String, LikePattern> compiler(CallSite site, UnaryOperator<String> casing) {
        String escape = site.size() > 2 && site.constant(2) instanceof String given ? given : "\\";
        if (escape.codePointCount(0, escape.length()) != 1) {
            throw new GyreException(
                    "INVALID_ESCAPE_CHAR", "The escape must be one character, not '%s'.".formatted(escape));
        }
        return pattern -> new LikePattern(casing.apply(pattern), escape.codePointAt(0));
    }

    @Scalar(
            name = "like",
            doc =
                    "Whether the whole text matches a pattern in which `_` is any character and `%` any number of them. Also "
                            + "`text LIKE pattern ESCAPE escape`; the default escape is a backslash.")
    public static boolean like(Slice text, Slice pattern, Compiled patterns, Steps steps) {
        return patterns.get(pattern).matches(text, steps);
    }

    @Scalar(name = "like")
    public static boolean like(Slice text, Slice pattern, @Constant Slice escape, Compiled patterns, Steps steps) {
        return like(text, pattern, patterns, steps);
    }

    @Scalar(name = "ilike", doc = "As `like`, ignoring case.")
    public static boolean ilike(Slice text, Slice pattern, CompiledLower patterns, SliceBuilder lower, Steps steps) {
        return patterns.get(pattern).matches(Casing.lower(text, lower), steps);
    }

    @Scalar(name = "ilike")
    public static boolean ilike(
            Slice text,
            Slice pattern,
            @Constant Slice escape,
            CompiledLower patterns,
            SliceBuilder lower,
            Steps steps) {
        return ilike(text, pattern, patterns, lower, steps);
    }
}
