package dev.gyre.operators.internal.text;

import dev.gyre.api.DataType;
import dev.gyre.api.GyreException;
import dev.gyre.api.StructType;

/** The column that keeps the text of a record that could not be read in full, if the schema has it. */
public final class CorruptRecordColumn {
    public static final String KEY = "columnNameOfCorruptRecord";
    public static final int NONE = -1;

    private CorruptRecordColumn() {}

    public static String name(FormatOptions options) {
        return options.get(KEY, "_corrupt_record");
    }

    /** Its position, or {@link #NONE}. */
    public static int in(StructType schema, FormatOptions options) {
        int index = schema.fieldNames().indexOf(name(options));
        if (index != NONE && schema.field(index).dataType() != DataType.STRING) {
            throw new GyreException(
                    "INVALID_CORRUPT_RECORD_TYPE",
                    "The column %s takes the text of bad records, so it must be a STRING.".formatted(name(options)));
        }
        return index;
    }
}
