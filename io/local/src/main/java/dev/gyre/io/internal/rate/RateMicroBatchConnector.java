package dev.gyre.io.internal.rate;

import dev.gyre.api.StructType;
import dev.gyre.connector.Connector;
import dev.gyre.connector.ConnectorContext;
import dev.gyre.connector.Options;
import dev.gyre.connector.Source;
import dev.gyre.connector.Split;
import dev.gyre.connector.SplitReader;
import dev.gyre.io.internal.EndlessFormats;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The same number of rows in every micro-batch, with times that owe nothing to the clock. */
public final class RateMicroBatchConnector implements Connector {
    private static final String FORMAT = "rate-micro-batch";

    @Override
    public String format() {
        return FORMAT;
    }

    @Override
    public StructType schema(@Nullable StructType declared, ConnectorContext context) {
        return EndlessFormats.schema(FORMAT, RateConnector.COLUMNS, declared, context);
    }

    @Override
    public Source source(StructType schema, ConnectorContext context) {
        Options options = context.options();
        options.allowOnly(List.of("rowsPerBatch", "startTimestamp", "advanceMillisPerBatch", "numPartitions"));
        options.getPositive("numPartitions", 1);
        options.require("rowsPerBatch");
        return new Batches(
                options.getPositive("rowsPerBatch", 1),
                millis(options, "startTimestamp", 0),
                millis(options, "advanceMillisPerBatch", 1000));
    }

    private static long millis(Options options, String key, long otherwise) {
        String value = options.get(key, Long.toString(otherwise));
        if (!value.matches("[0-9]{1,15}")) {
            throw options.invalid(key, "a number of milliseconds, zero or more");
        }
        return Long.parseLong(value);
    }

    /** A split is {@code from to millis}. */
    private static final class Batches implements Source {
        private final long rows;
        private final long advanceMillis;
        private long next;
        private long nextMillis;
        private long batchesLeft = Long.MAX_VALUE;

        Batches(long rows, long startMillis, long advanceMillis) {
            this.rows = rows;
            this.advanceMillis = advanceMillis;
            nextMillis = startMillis;
        }

        @Override
        public String identity() {
            return FORMAT;
        }

        @Override
        public void skip(Split split) {
            long[] numbers = Series.numbers(split);
            if (numbers[1] > next) {
                next = numbers[1];
                nextMillis = numbers[2] + advanceMillis;
            }
        }

        @Override
        public void limitToAvailable() {
            batchesLeft = 1;
        }

        @Override
        public List<Split> discover() {
            if (batchesLeft == 0) {
                return List.of();
            }
            batchesLeft--;
            Split split = Series.split(FORMAT, next, Math.addExact(next, rows), nextMillis);
            skip(split);
            return List.of(split);
        }

        @Override
        public SplitReader read(Split split) {
            long[] numbers = Series.numbers(split);
            return new Series(numbers[0], numbers[1], value -> numbers[2]);
        }
    }
}
