package dev.gyre.operators.internal.function.format;

import dev.gyre.api.DataType;
import dev.gyre.operators.internal.DataException;
import dev.gyre.operators.internal.expression.Call;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Labeled;
import dev.gyre.operators.internal.expression.Literal;
import dev.gyre.operators.internal.expression.Types;
import dev.gyre.operators.internal.function.CallSite;
import dev.gyre.operators.internal.function.Coercion;
import dev.gyre.operators.internal.function.Invocation;
import dev.gyre.operators.internal.function.MethodCall;
import dev.gyre.operators.internal.function.NullResult;
import dev.gyre.operators.internal.function.Rule;
import dev.gyre.operators.internal.function.Scalar;
import dev.gyre.operators.internal.function.Signature;
import dev.gyre.operators.internal.function.Sql;
import dev.gyre.operators.internal.function.text.TextCache;
import dev.gyre.operators.internal.function.time.Epochs;
import dev.gyre.operators.internal.function.time.Micros;
import dev.gyre.operators.internal.function.time.TimeText;
import dev.gyre.operators.internal.function.time.Zone;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.SliceBuilder;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Writes and reads dates and timestamps by a {@link DatetimePattern}, which is always a call's second argument. */
public final class DatetimeFormats {
    private static final Literal DEFAULT_PATTERN = Literal.of("yyyy-MM-dd HH:mm:ss");

    private DatetimeFormats() {}

    /** The patterns that one call writes with. */
    public static final class Formatters extends TextCache<DatetimePattern> {
        public Formatters(CallSite site) {
            super(DatetimePattern::forFormatting, site, 1);
        }
    }

    /** The patterns that one call reads with. */
    public static final class Parsers extends TextCache<DatetimePattern> {
        public Parsers(CallSite site) {
            super(DatetimePattern::forParsing, site, 1);
        }
    }

    @Scalar(
            name = "date_format",
            doc =
                    "The time in the session's zone, by one of Spark's datetime patterns, such as 'yyyy-MM-dd HH:mm'. Only the "
                            + "letters that name a zone in words allocate.")
    public static Slice format(
            @Sql("TIMESTAMP") long time, Slice pattern, Formatters formatters, Zone session, SliceBuilder out) {
        return formatters.get(pattern).appendTimestamp(out, time, session).slice();
    }

    @Scalar(
            name = "from_unixtime",
            doc = "`date_format` of so many seconds since 1970. The default pattern is 'yyyy-MM-dd HH:mm:ss'.")
    public static Slice fromUnixTime(
            long seconds, Slice pattern, Formatters formatters, Zone session, SliceBuilder out) {
        return format(Epochs.fromSeconds(seconds), pattern, formatters, session, out);
    }

    @Rule(name = "from_unixtime", arguments = "seconds")
    public static @Nullable Expression fromUnixTime(Invocation call) {
        return call.withDefaults(1, DEFAULT_PATTERN);
    }

    @Rule(
            name = "to_timestamp",
            aliases = "to_timestamp_ltz",
            arguments = "value[, pattern]",
            doc = "The timestamp that a string stands for by a datetime pattern. Without one, it is a cast.")
    public static Expression toTimestamp(Invocation call) {
        return read(call, DataType.TIMESTAMP, false);
    }

    @Rule(
            name = "try_to_timestamp",
            arguments = "value[, pattern]",
            doc = "As `to_timestamp`, but null for text that does not fit.")
    public static Expression tryToTimestamp(Invocation call) {
        return read(call, DataType.TIMESTAMP, true);
    }

    @Rule(
            name = "to_timestamp_ntz",
            arguments = "value[, pattern]",
            doc = "As `to_timestamp`, giving a time without a zone.")
    public static Expression toLocalTimestamp(Invocation call) {
        return read(call, DataType.TIMESTAMP_NTZ, false);
    }

    @Rule(
            name = "to_date",
            arguments = "value[, pattern]",
            doc = "The date that a string stands for by a datetime pattern. Without one, it is a cast.")
    public static Expression toDate(Invocation call) {
        return read(call, DataType.DATE, false);
    }

    @Rule(
            name = "try_to_date",
            arguments = "value[, pattern]",
            doc = "As `to_date`, but null for text that does not fit.")
    public static Expression tryToDate(Invocation call) {
        return read(call, DataType.DATE, true);
    }

    @Rule(
            name = "unix_timestamp",
            aliases = "to_unix_timestamp",
            arguments = "[value[, pattern]]",
            doc =
                    "The whole seconds since 1970 of a date, a timestamp or a string, by default of `current_timestamp()`. The default "
                            + "pattern is 'yyyy-MM-dd HH:mm:ss'.")
    public static Expression unixTimestamp(Invocation call) {
        call.requireCount(call.name().equals("unix_timestamp") ? 0 : 1, 2);
        if (call.size() > 0 && Types.isNumeric(call.type(0))) {
            throw call.wrongType(0, "a string, date or timestamp");
        }
        Expression time = call.size() == 0
                ? call.resolve("current_timestamp")
                : parse(call, call.type(0) == DataType.TIMESTAMP_NTZ ? call.type(0) : DataType.TIMESTAMP, false);
        Expression pattern = call.size() == 2 ? call.coerce(1, DataType.STRING) : DEFAULT_PATTERN;
        Call seconds = MethodCall.of(Signature.of(DatetimeFormats.class, "wholeSeconds"))
                .asInfallible()
                .call("seconds", DataType.BIGINT, List.of(time));
        return new Labeled(
                Call.sql(call.name(), List.of(call.size() == 0 ? time : call.argument(0), pattern)), seconds);
    }

    public static long wholeSeconds(long time) {
        return time / Micros.PER_SECOND;
    }

    private static Expression read(Invocation call, DataType type, boolean lenient) {
        call.requireCount(1, 2);
        if (call.size() == 2) {
            return Coercion.implicitCast(parse(call, type == DataType.DATE ? DataType.TIMESTAMP : type, lenient), type);
        }
        boolean castable =
                Types.isDatetime(call.type(0)) || (type == DataType.TIMESTAMP && Types.isNumeric(call.type(0)));
        Expression value = castable ? call.argument(0) : call.coerce(0, DataType.STRING);
        return lenient ? Coercion.tryCast(value, type) : Coercion.cast(value, type);
    }

    /** A value that already is a date or timestamp needs no pattern. */
    private static Expression parse(Invocation call, DataType type, boolean lenient) {
        if (Types.isDatetime(call.type(0))) {
            return call.coerce(0, type);
        }
        List<Expression> operands = List.of(
                call.coerce(0, DataType.STRING), call.size() == 2 ? call.coerce(1, DataType.STRING) : DEFAULT_PATTERN);
        String method = lenient ? "parseOrNull" : type == DataType.TIMESTAMP ? "parseInstant" : "parseLocal";
        return call.bind(DatetimeFormats.class, method, type, operands);
    }

    public static long parseInstant(Slice text, Slice pattern, Parsers parsers, Zone session) {
        return required(parsers.get(pattern).parseTimestamp(text, session), text, pattern);
    }

    public static long parseLocal(Slice text, Slice pattern, Parsers parsers) {
        return required(parsers.get(pattern).parseLocalTimestamp(text), text, pattern);
    }

    /** A pattern that is wrong in itself still fails. */
    public static long parseOrNull(Slice text, Slice pattern, Parsers parsers, Zone session, NullResult result) {
        long time = parsers.get(pattern).parseTimestamp(text, session);
        return time == TimeText.FAILED ? result.none() : time;
    }

    private static long required(long time, Slice text, Slice pattern) {
        if (time == TimeText.FAILED) {
            throw DataException.about(
                    "CANNOT_PARSE_TIMESTAMP",
                    "{} is not a time by the pattern {}. Use try_to_timestamp or try_to_date to get null instead.",
                    text,
                    pattern);
        }
        return time;
    }
}
