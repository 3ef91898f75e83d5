package dev.gyre.engine.internal.runtime.stage;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gyre.api.DataType;
import dev.gyre.api.RowBuilder;
import dev.gyre.api.StructType;
import dev.gyre.connector.BadRecordException;
import dev.gyre.operators.internal.Limit;
import dev.gyre.operators.internal.Settings;
import dev.gyre.operators.internal.json.JsonWriter;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.RowView;
import dev.gyre.operators.internal.row.Slice;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes the rows that tell what a query set aside, where it came from, and why. */
public final class DeadLetters {
    /** The record is the row as JSON, or the text of one that could not be decoded, which also has its bytes. */
    public static final StructType SCHEMA = new StructType()
            .add("condition", DataType.STRING)
            .add("reason", DataType.STRING)
            .add("position", DataType.STRING)
            .add("record", DataType.STRING)
            .add("bytes", DataType.BINARY);

    private final RowBuilder letter = new RowBuilder(SCHEMA, Integer.MAX_VALUE);
    private final Map<StructType, JsonWriter> writers = new HashMap<>();
    private final Settings settings;

    public DeadLetters(Settings settings) {
        this.settings = new Settings(settings.zone(), Map.of(Limit.ROW_BYTES, (long) Integer.MAX_VALUE));
    }

    BinaryRow of(String condition, String reason, String position, StructType schema, BinaryRow row) {
        Slice json = writers.computeIfAbsent(schema, type -> new JsonWriter(type, settings))
                .write(row);
        return letter(condition, reason, position, json.toString(), null);
    }

    BinaryRow of(BadRecordException bad) {
        return letter(bad.condition(), bad.reason(), bad.position(), new String(bad.record(), UTF_8), bad.record());
    }

    private BinaryRow letter(String condition, String reason, String position, String record, byte @Nullable [] bytes) {
        return RowView.binary(letter.setString(0, condition)
                .setString(1, reason)
                .setString(2, position)
                .setString(3, record)
                .setBytes(4, bytes)
                .build());
    }
}
