package dev.gyre.operators.internal.text;

import dev.gyre.operators.internal.Settings;
import dev.gyre.operators.internal.function.time.Zone;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** How dates and timestamps are spelled in text. Without a pattern, they are read and written as by {@code CAST}. */
public record ValueFormats(
        Zone zone,
        @Nullable String dateFormat,
        @Nullable String timestampFormat,
        @Nullable String timestampNtzFormat) {
    public static final List<String> KEYS = List.of("timeZone", "dateFormat", "timestampFormat", "timestampNTZFormat");

    /** For reading. */
    public static ValueFormats of(FormatOptions options, Settings settings) {
        String zone = options.get("timeZone");
        return new ValueFormats(
                zone == null ? Zone.of(settings.zone()) : Zone.named(zone),
                options.get("dateFormat"),
                options.get("timestampFormat"),
                options.get("timestampNTZFormat"));
    }

    public static ValueFormats ofCast(Settings settings) {
        return of(FormatOptions.NONE, settings);
    }

    /** As Spark writes JSON and CSV: timestamps end at the millisecond unless a pattern says otherwise. */
    public static ValueFormats forWriting(FormatOptions options, Settings settings) {
        ValueFormats given = of(options, settings);
        return new ValueFormats(
                given.zone,
                given.dateFormat,
                Objects.requireNonNullElse(given.timestampFormat, "yyyy-MM-dd'T'HH:mm:ss[.SSS][XXX]"),
                Objects.requireNonNullElse(given.timestampNtzFormat, "yyyy-MM-dd'T'HH:mm:ss[.SSS]"));
    }

    public @Nullable String pattern(ValueKind kind) {
        return switch (kind) {
            case DATE -> dateFormat;
            case TIMESTAMP -> timestampFormat;
            case TIMESTAMP_NTZ -> timestampNtzFormat;
            default -> null;
        };
    }

    /** The option that gives the pattern of a kind of time. */
    public static String keyOf(ValueKind kind) {
        return kind == ValueKind.DATE
                ? "dateFormat"
                : kind == ValueKind.TIMESTAMP ? "timestampFormat" : "timestampNTZFormat";
    }
}
