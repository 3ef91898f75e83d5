package dev.gyre.engine.internal.session;

import dev.gyre.api.GyreException;
import dev.gyre.connector.Options;
import dev.gyre.engine.internal.plan.Plan;
import dev.gyre.engine.internal.plan.Relation;
import dev.gyre.engine.internal.plan.Scan;
import dev.gyre.operators.internal.Names;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The tables and views of one session, by names that ignore case. Any thread may use it. */
public final class Catalog {
    private final Map<String, Entry> entries = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    /** What a name stands for. */
    @FunctionalInterface
    public interface Entry {
        /** The plan that reads it. A table can be read either way; a view or an input is what it is. */
        Plan read(boolean asStream, Options options);

        /** The same entry, with the columns that its sources have now. */
        default Entry renewed() {
            return this;
        }

        /** A view that can be analysed again. */
        static Entry of(Plan plan, Supplier<Plan> renewal) {
            return new Entry() {
                @Override
                public Plan read(boolean asStream, Options options) {
                    return Entry.of(plan).read(asStream, options);
                }

                @Override
                public Entry renewed() {
                    return Entry.of(renewal.get());
                }
            };
        }

        /** A view. */
        static Entry of(Plan plan) {
            return (asStream, options) -> {
                options.allowOnly(List.of());
                return plan;
            };
        }
    }

    /** Makes a relation known by a name, in place of whatever had it. */
    public void register(String name, Relation relation) {
        replace(name, Entry.of(new Scan(relation)));
    }

    public synchronized void replace(String name, Entry entry) {
        entries.put(name, entry);
    }

    /** Adds an entry, unless the name is taken. Tells whether it did. */
    public synchronized boolean add(String name, Entry entry) {
        return entries.putIfAbsent(name, entry) == null;
    }

    /** Tells whether there was such an entry. */
    public synchronized boolean drop(String name) {
        return entries.remove(name) != null;
    }

    public synchronized @Nullable Entry find(String name) {
        return entries.get(name);
    }

    /** A copy that later changes do not reach, and whose views are renewed whenever they are read. */
    public synchronized Catalog renewing() {
        Catalog copy = new Catalog();
        entries.forEach((name, entry) ->
                copy.replace(name, (asStream, options) -> entry.renewed().read(asStream, options)));
        return copy;
    }

    public synchronized List<String> names() {
        return List.copyOf(entries.keySet());
    }

    /** The error for a name that has no entry. */
    public GyreException notFound(String name, Collection<String> alsoKnown) {
        List<String> known = Stream.concat(names().stream(), alsoKnown.stream()).toList();
        String cure =
                known.isEmpty() ? " Declare it first, with CREATE TABLE or as a view." : Names.suggest(name, known);
        return new GyreException("TABLE_OR_VIEW_NOT_FOUND", "There is no table or view named " + name + "." + cure);
    }
}
