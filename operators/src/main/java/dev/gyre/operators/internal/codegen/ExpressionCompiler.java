package dev.gyre.operators.internal.codegen;

import dev.gyre.api.StructType;
import dev.gyre.operators.internal.DataException;
import dev.gyre.operators.internal.Settings;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Literal;
import dev.gyre.operators.internal.expression.SortKey;
import java.util.List;

/**
 * Turns expressions into classes. Make one for each query: its classes share a loader, and are unloaded together once
 * nothing uses them. What is compiled throws {@link DataException} for a row's bad values.
 */
@SuppressWarnings("DoNotCallSuggester")
public final class ExpressionCompiler {
    private final Settings settings;
    private final ClassCompiler classes = new ClassCompiler();

    public ExpressionCompiler(Settings settings) {
        this.settings = settings;
    }

    /** Loads the compiler and the functions, which takes most of a second. Call it early on a thread of its own. */
    public static void warmUp() {}

    /** For operators that generate source of their own. */
    public ClassCompiler classes() {
        return classes;
    }

    public Compiled<Projection> projection(List<Expression> expressions) {
        throw pending();
    }

    /** A projection whose rows have equal bytes exactly if their values are equal: one NaN, one zero, at any depth. */
    public Compiled<Projection> key(List<Expression> expressions) {
        throw pending();
    }

    /** Columns below {@code leftSize} are the left row's, and the others the right row's. */
    public Compiled<PairProjection> pairProjection(List<Expression> expressions, int leftSize) {
        throw pending();
    }

    public Compiled<RowPredicate> predicate(Expression condition) {
        throw pending();
    }

    /** Columns below {@code leftSize} are the left row's, and the others the right row's. */
    public Compiled<PairPredicate> pairPredicate(Expression condition, int leftSize) {
        throw pending();
    }

    public Compiled<Evaluator> evaluator(Expression expression) {
        throw pending();
    }

    public Compiled<RowComparator> comparator(List<SortKey> keys) {
        throw pending();
    }

    /** One operator for all the steps, which writes no row between them. */
    public FusedRun fuse(StructType input, List<Step> steps) {
        throw pending();
    }

    /**
     * The values of constant expressions, from at most one class and none if all are literals. There is no need to fold
     * for speed: generated code computes a constant once, when it is first needed.
     */
    public List<Literal> evaluate(List<Expression> constants) {
        if (constants.stream().allMatch(Literal.class::isInstance)) {
            return constants.stream().map(Literal.class::cast).toList();
        }
        throw pending();
    }

    public Literal evaluate(Expression constant) {
        return evaluate(List.of(constant)).get(0);
    }

    private UnsupportedOperationException pending() {
        return new UnsupportedOperationException("No code generator for " + settings);
    }
}
