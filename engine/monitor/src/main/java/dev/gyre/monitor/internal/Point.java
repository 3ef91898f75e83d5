package dev.gyre.monitor.internal;

import dev.gyre.StreamingQueryProgress;
import java.time.Instant;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One batch as the charts and gauges show it. The components are the JSON's fields. */
public record Point(
        long timeMillis,
        double inputRowsPerSecond,
        double processedRowsPerSecond,
        long durationMillis,
        long commitMillis,
        long stateRows,
        long stateBytes,
        Map<String, Double> latencyMicros,
        @Nullable Long watermarkDelayMillis,
        @Nullable Long sourceLag) {
    static Point of(StreamingQueryProgress batch) {
        long endMillis = Instant.parse(batch.timestamp()).toEpochMilli() + batch.batchDuration();
        String watermark = batch.eventTime().get("watermark");
        return new Point(
                endMillis,
                batch.inputRowsPerSecond(),
                batch.processedRowsPerSecond(),
                batch.batchDuration(),
                batch.durationMs().getOrDefault("commitOffsets", 0L),
                batch.stateOperators().stream()
                        .mapToLong(state -> state.numRowsTotal())
                        .sum(),
                batch.stateOperators().stream()
                        .mapToLong(state -> state.memoryUsedBytes())
                        .sum(),
                batch.latencyMicros(),
                watermark == null ? null : endMillis - Instant.parse(watermark).toEpochMilli(),
                lag(batch));
    }

    /** Null if no source can tell. */
    static @Nullable Long lag(StreamingQueryProgress batch) {
        return batch.sources().stream()
                .flatMap(source -> Stream.ofNullable(source.lag()))
                .reduce(Long::sum)
                .orElse(null);
    }
}
