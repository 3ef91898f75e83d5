package dev.gyre.io.delta.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.gyre.api.AtomicType;
import dev.gyre.api.DataType;
import dev.gyre.api.GyreException;
import dev.gyre.api.StructType;
import dev.gyre.io.internal.file.Partitions;
import dev.gyre.io.parquet.internal.SchemaJson;
import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.Locale;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The values of partition columns, which a table keeps as text in its log and not in its files. */
final class PartitionValues {
    private static final DateTimeFormatter IN_UTC =
            DateTimeFormatter.ofPattern("uuuu-MM-dd'T'HH:mm:ss.SSSSSS'Z'", Locale.ROOT);
    private static final Pattern WITH_OFFSET = Pattern.compile(".*:.*(Z|[+-]\\d\\d:\\d\\d)");

    private PartitionValues() {}

    /** The values that a folder's name gives, whose timestamps are in UTC. */
    static ObjectNode of(String folder, StructType schema) {
        ObjectNode values = SchemaJson.JSON.createObjectNode();
        Partitions.values(folder).forEach((column, text) -> {
            boolean instant = schema.field(schema.fieldIndex(column)).dataType() == DataType.TIMESTAMP;
            values.put(column, instant && text != null ? IN_UTC.format(local(text)) : text);
        });
        return values;
    }

    /** The protocol reads an empty text as null. A timestamp without an offset is in the zone given. */
    static @Nullable Object parse(String column, @Nullable String text, DataType type, ZoneId zone) {
        if (text == null || text.isEmpty()) {
            return null;
        }
        try {
            if (!(type instanceof AtomicType atomic)) {
                return new BigDecimal(text);
            }
            return switch (atomic) {
                case VOID -> null;
                case BOOLEAN -> Boolean.valueOf(text);
                case TINYINT -> Byte.valueOf(text);
                case SMALLINT -> Short.valueOf(text);
                case INT -> Integer.valueOf(text);
                case BIGINT -> Long.valueOf(text);
                case FLOAT -> Float.valueOf(text);
                case DOUBLE -> Double.valueOf(text);
                case STRING -> text;
                case BINARY -> text.getBytes(UTF_8);
                case DATE -> LocalDate.parse(text);
                case TIMESTAMP_NTZ -> local(text);
                case TIMESTAMP -> instant(text, zone);
            };
        } catch (NumberFormatException | DateTimeException e) {
            throw new GyreException(
                    "INVALID_PARTITION_VALUE",
                    "The table's log gives %s the value '%s', which is not of the type %s."
                            .formatted(column, text, type.sql()),
                    e);
        }
    }

    static Instant instant(String text, ZoneId zone) {
        return WITH_OFFSET.matcher(text).matches()
                ? OffsetDateTime.parse(text.replace(' ', 'T')).toInstant()
                : local(text).atZone(zone).toInstant();
    }

    private static LocalDateTime local(String text) {
        return LocalDateTime.parse(text.replace(' ', 'T'));
    }
}
