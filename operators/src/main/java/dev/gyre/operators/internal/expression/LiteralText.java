package dev.gyre.operators.internal.expression;

import dev.gyre.api.DataType;
import dev.gyre.operators.internal.function.cast.TextWriter;
import dev.gyre.operators.internal.function.time.Zone;
import dev.gyre.operators.internal.row.SliceBuilder;
import dev.gyre.operators.internal.row.Value;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** Spells constants as Spark does in the names of columns. Timestamps are shown in UTC. */
final class LiteralText {
    private static final int MOST_BYTES = 1_024;

    private LiteralText() {}

    static String of(@Nullable Object value, DataType type) {
        if (value == null) {
            return "NULL";
        }
        if (value instanceof byte[] bytes) {
            return "X'" + HexFormat.of().withUpperCase().formatHex(bytes) + "'";
        }
        if (type == DataType.STRING || Types.isNested(type)) {
            return value.toString();
        }
        String text = new TextWriter(type, Zone.UTC)
                .append(Value.of(value, type), new SliceBuilder(MOST_BYTES))
                .slice()
                .toString();
        return Types.isDatetime(type) ? type.sql() + " '" + text + "'" : text;
    }
}
