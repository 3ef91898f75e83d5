package dev.gyre.engine.internal.session;

import dev.gyre.api.GyreException;
import dev.gyre.api.StructType;
import dev.gyre.connector.Options;
import dev.gyre.engine.internal.plan.Plan;
import dev.gyre.engine.internal.plan.Scan;
import dev.gyre.engine.internal.sql.Term;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * A table that a connector reads and writes.
 *
 * @param schema null if the connector is to find it
 */
public record StoredTable(
        Session session, String format, @Nullable StructType schema, Options options, List<String> partitionedBy)
        implements Catalog.Entry {

    /** Where a writer's rows go: to the table declared with this name, or else to its own path, or else to the warehouse. */
    public static StoredTable toWrite(Session session, String name, @Nullable String format, Options options) {
        List<String> parts = Term.Name.parse(name).parts();
        Catalog.Entry entry = session.catalog().find(String.join(".", parts));
        if (entry != null && !(entry instanceof StoredTable)) {
            throw new GyreException(
                    "EXPECT_TABLE_NOT_VIEW",
                    "%s is a view or an input, so it cannot be written to. Choose another name.".formatted(name));
        }
        if (options.get("path") != null) {
            throw new GyreException(
                    "INVALID_OPTION_VALUE",
                    "The table %s has its own place. Leave out the option path, or write to that path without a name."
                            .formatted(name));
        }
        StoredTable table = entry instanceof StoredTable declared
                ? declared
                : session.warehouse().destination(parts);
        if (format != null && !format.equalsIgnoreCase(table.format)) {
            throw new GyreException(
                    "INVALID_OPTION_VALUE",
                    "The table %s has the format %s, not %s. Leave out the format, or write to a path."
                            .formatted(name, table.format, format));
        }
        Options all = table.optionsWith(options);
        if (!table.partitionedBy.isEmpty() && all.get("partitionBy") == null) {
            all = all.with("partitionBy", String.join(",", table.partitionedBy));
        }
        return new StoredTable(session, table.format, table.schema, all, table.partitionedBy);
    }

    @Override
    public Plan read(boolean asStream, Options more) {
        return new Scan(session.relation(format, schema, optionsWith(more), asStream));
    }

    private Options optionsWith(Options more) {
        Map<String, String> all = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        all.putAll(options.asMap());
        all.putAll(more.asMap());
        return new Options(all);
    }
}
