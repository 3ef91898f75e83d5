package dev.gyre.io.internal;

import dev.gyre.api.GyreException;
import dev.gyre.api.StructType;
import dev.gyre.connector.ConnectorContext;
import org.jspecify.annotations.Nullable;

/** What the sources share that have no end and whose columns are fixed. */
public final class EndlessFormats {
    private EndlessFormats() {}

    /** Refuses a batch, and declared columns that differ from the fixed ones. */
    public static StructType schema(
            String format, StructType fixed, @Nullable StructType declared, ConnectorContext context) {
        if (!context.streaming()) {
            throw new GyreException(
                    "UNSUPPORTED_DATA_SOURCE",
                    "The format %s has no end, so it cannot be read as a batch. Use readStream, or STREAM in SQL."
                            .formatted(format));
        }
        if (declared != null && !declared.asNullable().toDDL().equalsIgnoreCase(fixed.toDDL())) {
            throw new GyreException(
                    "DATA_SOURCE_TABLE_SCHEMA_MISMATCH",
                    "The format %s has the columns (%s). Declare those, or none.".formatted(format, fixed.toDDL()));
        }
        return fixed;
    }
}
