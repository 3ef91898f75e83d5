package dev.gyre.io.delta.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.gyre.api.DataType;
import dev.gyre.api.DecimalType;
import dev.gyre.api.StructField;
import dev.gyre.api.StructType;
import dev.gyre.io.parquet.internal.SchemaJson;
import dev.gyre.io.parquet.internal.ValueConverters;
import dev.gyre.operators.internal.function.time.Micros;
import dev.gyre.operators.internal.row.Values;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.LocalDate;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.parquet.column.statistics.Statistics;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.ColumnChunkMetaData;
import org.apache.parquet.io.api.Binary;
import org.jspecify.annotations.Nullable;

/**
 * The {@code stats} of an {@code add} action, by which readers pass over files. A bound that is left out only costs
 * them time, so there is none where it could mislead: for floating point, long text, and years outside 1 to 9999.
 */
final class FileStatistics {
    private static final int MOST_COLUMNS = 32;
    private static final int MOST_TEXT_BYTES = 64;
    private static final long FIRST_DAY = LocalDate.of(1, 1, 1).toEpochDay();
    private static final long LAST_DAY = LocalDate.of(9999, 12, 30).toEpochDay();

    private FileStatistics() {}

    static String of(StructType columns, List<BlockMetaData> rowGroups) {
        ObjectNode stats = SchemaJson.JSON.createObjectNode();
        stats.put(
                "numRecords",
                rowGroups.stream().mapToLong(BlockMetaData::getRowCount).sum());
        ObjectNode least = stats.putObject("minValues");
        ObjectNode greatest = stats.putObject("maxValues");
        ObjectNode nulls = stats.putObject("nullCount");
        Map<String, Statistics<?>> merged = merge(rowGroups);
        for (StructField column : columns.fields().subList(0, Math.min(MOST_COLUMNS, columns.size()))) {
            Statistics<?> values = merged.get(column.name());
            if (values == null || !values.isNumNullsSet()) {
                continue;
            }
            nulls.put(column.name(), values.getNumNulls());
            JsonNode min = values.hasNonNullValue() ? bound(values.genericGetMin(), column.dataType()) : null;
            JsonNode max = values.hasNonNullValue() ? bound(values.genericGetMax(), column.dataType()) : null;
            if (min != null && max != null) {
                least.set(column.name(), min);
                greatest.set(column.name(), max);
            }
        }
        return stats.toString();
    }

    /** Those of the columns that are not nested. */
    private static Map<String, Statistics<?>> merge(List<BlockMetaData> rowGroups) {
        Map<String, Statistics<?>> merged = new HashMap<>();
        for (BlockMetaData group : rowGroups) {
            for (ColumnChunkMetaData chunk : group.getColumns()) {
                if (chunk.getPath().size() == 1) {
                    merged.computeIfAbsent(
                                    chunk.getPath().toDotString(),
                                    name -> Statistics.createStats(chunk.getPrimitiveType()))
                            .mergeStatistics(chunk.getStatistics());
                }
            }
        }
        return merged;
    }

    private static @Nullable JsonNode bound(Object value, DataType type) {
        if (type instanceof DecimalType decimal) {
            BigInteger unscaled = value instanceof Binary bytes
                    ? new BigInteger(bytes.getBytes())
                    : BigInteger.valueOf(((Number) value).longValue());
            return DecimalNode.valueOf(new BigDecimal(unscaled, decimal.scale()));
        } else if (type == DataType.STRING && value instanceof Binary text) {
            String decoded = text.toStringUsingUTF8();
            return text.length() <= MOST_TEXT_BYTES
                            && Binary.fromString(decoded).equals(text)
                    ? TextNode.valueOf(decoded)
                    : null;
        } else if (type == DataType.DATE && value instanceof Integer day) {
            return isOrdinary(day) ? TextNode.valueOf(LocalDate.ofEpochDay(day).toString()) : null;
        } else if (type == DataType.TIMESTAMP && value instanceof Long micros) {
            // The protocol cuts both bounds down to milliseconds, and has readers allow for it.
            return isOrdinary(Math.floorDiv(micros, Micros.PER_DAY))
                    ? TextNode.valueOf(Values.instant(micros)
                            .truncatedTo(ChronoUnit.MILLIS)
                            .toString())
                    : null;
        }
        return ValueConverters.widensAsInteger(type, DataType.BIGINT)
                ? LongNode.valueOf(((Number) value).longValue())
                : null;
    }

    private static boolean isOrdinary(long day) {
        return day >= FIRST_DAY && day <= LAST_DAY;
    }
}
