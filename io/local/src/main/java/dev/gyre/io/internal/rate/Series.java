package dev.gyre.io.internal.rate;

import dev.gyre.api.Row;
import dev.gyre.api.RowBuilder;
import dev.gyre.connector.Split;
import dev.gyre.connector.SplitReader;
import java.util.Arrays;
import java.util.function.LongUnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The rows of a range of values. */
final class Series implements SplitReader {
    private final RowBuilder row = new RowBuilder(RateConnector.COLUMNS);
    private final long end;
    private final LongUnaryOperator millisOf;
    private long value;

    Series(long from, long end, LongUnaryOperator millisOf) {
        this.value = from;
        this.end = end;
        this.millisOf = millisOf;
    }

    /** A split whose extent is numbers with spaces between them. */
    static Split split(String key, long... numbers) {
        return new Split(key, Arrays.stream(numbers).mapToObj(Long::toString).collect(Collectors.joining(" ")));
    }

    static long[] numbers(Split split) {
        return Arrays.stream(split.extent().split(" ", -1))
                .mapToLong(Long::parseLong)
                .toArray();
    }

    @Override
    public @Nullable Row next() {
        return value >= end
                ? null
                : row.clear()
                        .setEpochMillis(0, millisOf.applyAsLong(value))
                        .setLong(1, value++)
                        .build();
    }

    @Override
    public void close() {}
}
