package dev.gyre.engine.internal.analysis;

import dev.gyre.engine.internal.sql.Origin;
import dev.gyre.operators.internal.Names;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * How a column can be named.
 *
 * @param qualifier the name of its table, which may have several parts or none
 * @param distance {@link #VISIBLE}, {@link #MERGED}, or more by one for each projection since the column was dropped
 */
public record Attribute(String name, List<String> qualifier, int distance, Origin origin) {
    static final int VISIBLE = 0;

    /** A key that {@code USING} merged with its counterpart: left out of {@code *}, but still known by its table. */
    static final int MERGED = 1;

    Attribute(String name) {
        this(name, List.of(), VISIBLE, new Origin());
    }

    public boolean visible() {
        return distance == VISIBLE;
    }

    Attribute named(String newName) {
        return new Attribute(newName, qualifier, VISIBLE, origin);
    }

    Attribute at(int newDistance) {
        return new Attribute(name, qualifier, newDistance, origin);
    }

    /** This column after a projection that does not select it. */
    Attribute dropped() {
        return distance == MERGED ? this : at(Math.max(distance, MERGED) + 1);
    }

    Attribute from(Origin newOrigin) {
        return new Attribute(name, qualifier, distance, newOrigin);
    }

    boolean belongsTo(List<String> table) {
        int skipped = qualifier.size() - table.size();
        return skipped >= 0
                && IntStream.range(0, table.size())
                        .allMatch(i -> table.get(i).equalsIgnoreCase(qualifier.get(skipped + i)));
    }

    String sql() {
        return Stream.concat(qualifier.stream(), Stream.of(name))
                .map(Names::quote)
                .collect(Collectors.joining("."));
    }
}
