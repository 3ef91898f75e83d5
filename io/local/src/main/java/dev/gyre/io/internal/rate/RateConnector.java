package dev.gyre.io.internal.rate;

import dev.gyre.api.DataType;
import dev.gyre.api.StructType;
import dev.gyre.connector.Connector;
import dev.gyre.connector.ConnectorContext;
import dev.gyre.connector.Options;
import dev.gyre.connector.Source;
import dev.gyre.io.internal.EndlessFormats;
import dev.gyre.operators.internal.function.time.Durations;
import dev.gyre.operators.internal.function.time.Micros;
import java.time.InstantSource;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Rising numbers at a steady pace. */
public final class RateConnector implements Connector {
    static final StructType COLUMNS =
            new StructType().add("timestamp", DataType.TIMESTAMP).add("value", DataType.BIGINT);
    private static final Pattern SPARK_TIME = Pattern.compile("(\\d{1,9})(s|m|min|h|d)?", Pattern.CASE_INSENSITIVE);
    private static final long MOST_ROWS_PER_SECOND = 1_000_000_000;

    @Override
    public String format() {
        return "rate";
    }

    @Override
    public StructType schema(@Nullable StructType declared, ConnectorContext context) {
        return EndlessFormats.schema(format(), COLUMNS, declared, context);
    }

    @Override
    public Source source(StructType schema, ConnectorContext context) {
        return source(context.options(), InstantSource.system());
    }

    static Source source(Options options, InstantSource clock) {
        options.allowOnly(List.of("rowsPerSecond", "rampUpTime", "numPartitions"));
        options.getPositive("numPartitions", 1);
        long rowsPerSecond = options.getPositive("rowsPerSecond", 1);
        if (rowsPerSecond > MOST_ROWS_PER_SECOND) {
            throw options.invalid("rowsPerSecond", "at most " + MOST_ROWS_PER_SECOND);
        }
        return new RateSource(rowsPerSecond, rampUpSeconds(options), clock);
    }

    private static long rampUpSeconds(Options options) {
        String text = options.get("rampUpTime", "0").strip();
        Matcher time = SPARK_TIME.matcher(text);
        long seconds = !time.matches()
                ? Durations.parseMicros(text) / Micros.PER_SECOND
                : Long.parseLong(time.group(1))
                        * switch (time.group(2) == null ? "s" : time.group(2).toLowerCase(Locale.ROOT)) {
                            case "s" -> 1;
                            case "h" -> 3600;
                            case "d" -> 86_400;
                            default -> 60;
                        };
        if (seconds < 0 || seconds > Integer.MAX_VALUE) {
            throw options.invalid("rampUpTime", "a time such as 30s");
        }
        return seconds;
    }
}
