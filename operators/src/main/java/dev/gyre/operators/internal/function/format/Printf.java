package dev.gyre.operators.internal.function.format;

import dev.gyre.operators.internal.DataException;
import dev.gyre.operators.internal.expression.Types;
import dev.gyre.operators.internal.function.CallSite;
import dev.gyre.operators.internal.function.OrNull;
import dev.gyre.operators.internal.function.Scalar;
import dev.gyre.operators.internal.function.text.TextCache;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.SliceBuilder;
import dev.gyre.operators.internal.row.Value;
import java.util.Formatter;
import java.util.IllegalFormatException;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code format_string}, by the JDK's {@link Formatter}. */
public final class Printf {
    /** A conversion's argument index, width and precision. */
    private static final Pattern CONVERSION =
            Pattern.compile("%(?:%|(?:(\\d++)\\$)?[-#+ 0,(<]*+(\\d*+)(?:\\.(\\d++))?)");

    private Printf() {}

    /** A format, and how much it pads to, which is known before any of it is written. */
    record Checked(String format, long paddedBytes) {}

    /** The formats of one call. */
    public static final class Formats extends TextCache<Checked> {
        public Formats(CallSite site) {
            super(Formats::check, site, 0);
        }

        private static Checked check(String format) {
            double padded = 0;
            for (Matcher conversion = CONVERSION.matcher(format); conversion.find(); ) {
                if ("0".equals(conversion.group(1))) {
                    throw new DataException(
                            "INVALID_PARAMETER_VALUE.ZERO_INDEX", "In a format, arguments count from %1$, not %0$.");
                }
                padded += Math.max(size(conversion.group(2)), size(conversion.group(3)));
            }
            return new Checked(format, (long) Math.min(padded, Integer.MAX_VALUE));
        }

        private static double size(@Nullable String digits) {
            return digits == null || digits.isEmpty() ? 0 : Double.parseDouble(digits);
        }
    }

    @Scalar(
            name = "format_string",
            aliases = "printf",
            doc = "The values by a format of Java's `Formatter`, such as '%s owes %.2f'. Allocates.")
    public static Slice format(Slice format, @OrNull Value[] values, Formats formats, SliceBuilder out) {
        Checked checked = formats.get(format);
        out.reserve(checked.paddedBytes);
        try {
            BoundedText text = new BoundedText(new StringBuilder(), out);
            new Formatter(text, Locale.US)
                    .format(
                            checked.format,
                            Stream.of(values).map(Printf::argument).toArray());
            return out.appendText(text.chars).slice();
        } catch (IllegalFormatException e) {
            throw DataException.about(
                    "INVALID_FORMAT.MISMATCH_INPUT",
                    "The values do not fit the format {} (" + e.getClass().getSimpleName()
                            + "). %d takes whole numbers, %f others, and %s anything.",
                    format);
        }
    }

    /** Stops at the limit of the bytes it is bound for, since a format can repeat a long value any number of times. */
    private record BoundedText(StringBuilder chars, SliceBuilder destination) implements Appendable {
        @Override
        public Appendable append(CharSequence text) {
            return append(text, 0, text.length());
        }

        @Override
        public Appendable append(CharSequence text, int start, int end) {
            destination.reserve(chars.append(text, start, end).length());
            return this;
        }

        @Override
        public Appendable append(char character) {
            destination.reserve(chars.append(character).length());
            return this;
        }
    }

    /** As in Spark, dates, timestamps and intervals are their stored numbers. */
    private static @Nullable Object argument(Value value) {
        boolean isTime = Types.isDatetime(value.type()) || Types.isInterval(value.type());
        return isTime && !value.isNull() ? (Object) value.getLong() : value.getObject();
    }
}
