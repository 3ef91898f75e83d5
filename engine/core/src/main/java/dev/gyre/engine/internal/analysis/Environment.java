package dev.gyre.engine.internal.analysis;

import dev.gyre.api.GyreException;
import dev.gyre.engine.internal.session.Catalog;
import dev.gyre.engine.internal.session.Session;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Expressions;
import dev.gyre.operators.internal.expression.Literal;
import dev.gyre.operators.internal.function.FunctionRegistry;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What surrounds a query.
 *
 * @param commonTables those of the enclosing {@code WITH} clauses, by their names in lower case
 * @param outer the row around it, if it is a subquery
 * @param offersMetadata whether tables of files get their {@link MetadataColumn}
 */
record Environment(
        Session session,
        Catalog catalog,
        FunctionRegistry functions,
        Depth depth,
        Map<String, Table> commonTables,
        @Nullable Correlation outer,
        boolean offersMetadata) {

    Environment(Session session) {
        this(session, session.catalog());
    }

    Environment(Session session, Catalog catalog) {
        this(session, catalog, session.functions(), new Depth(session.settings()), Map.of(), null, false);
    }

    Environment with(String name, Table table) {
        Map<String, Table> tables = new HashMap<>(commonTables);
        tables.put(name.toLowerCase(Locale.ROOT), table);
        return new Environment(session, catalog, functions, depth, tables, outer, offersMetadata);
    }

    /** A fresh start, in which tables offer their metadata. */
    Environment offeringMetadata() {
        return new Environment(session, catalog, functions, new Depth(session.settings()), commonTables, outer, true);
    }

    Environment inside(Correlation row) {
        return new Environment(session, catalog, functions, depth, commonTables, row, offersMetadata);
    }

    /** The value of an expression that must be the same for all rows. */
    Literal constant(Expression expression, String condition, String what) {
        if (!Expressions.isConstant(expression)) {
            throw new GyreException(
                    condition, "%s must be a constant, which %s is not.".formatted(what, expression.sql()));
        }
        return functions.evaluate(expression);
    }
}
