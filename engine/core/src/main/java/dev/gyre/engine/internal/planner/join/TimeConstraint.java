package dev.gyre.engine.internal.planner.join;

import dev.gyre.api.DataType;
import dev.gyre.api.DayTimeIntervalType;
import dev.gyre.operators.internal.Settings;
import dev.gyre.operators.internal.codegen.ExpressionCompiler;
import dev.gyre.operators.internal.expression.Call;
import dev.gyre.operators.internal.expression.Cast;
import dev.gyre.operators.internal.expression.ColumnRef;
import dev.gyre.operators.internal.expression.Comparison;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Expressions;
import dev.gyre.operators.internal.expression.Literal;
import dev.gyre.operators.internal.expression.Types;
import dev.gyre.operators.internal.function.time.Micros;
import dev.gyre.operators.internal.row.Values;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * A term of a join's condition, solved to {@code later > earlier + offset} for two timestamps on opposite sides. Columns
 * are counted over the left and then the right side.
 *
 * @param inclusive whether the two may also be equal
 * @param slackMicros how far the term may stray from that, through whole seconds or a change of daylight saving time
 */
record TimeConstraint(int earlier, int later, long offsetMicros, boolean inclusive, long slackMicros) {
    /** Leaves room to add and subtract offsets without overflow. It is some 2,000 years. */
    private static final long LARGEST_MICROS = 1L << 56;

    static Optional<TimeConstraint> of(Expression term, int leftSize, Settings settings) {
        if (!(term instanceof Comparison written)) {
            return Optional.empty();
        }
        Comparison.Kind kind = written.kind();
        Comparison less =
                kind == Comparison.Kind.GREATER || kind == Comparison.Kind.GREATER_OR_EQUAL ? written.flip() : written;
        boolean inclusive = less.kind() == Comparison.Kind.LESS_OR_EQUAL;
        Sum sum = new Sum(settings);
        if (!(inclusive || less.kind() == Comparison.Kind.LESS)
                || !sum.add(less.left(), true)
                || !sum.add(less.right(), false)
                || sum.added.size() != 1
                || sum.subtracted.size() != 1) {
            return Optional.empty();
        }
        int earlier = sum.added.get(0);
        int later = sum.subtracted.get(0);
        return (earlier < leftSize) == (later < leftSize)
                ? Optional.empty()
                : Optional.of(new TimeConstraint(earlier, later, sum.constantMicros, inclusive, sum.slackMicros));
    }

    /** Timestamp columns and a constant, added up. As in a cast, a plain number is seconds. */
    private static final class Sum {
        private final Settings settings;
        final List<Integer> added = new ArrayList<>();
        final List<Integer> subtracted = new ArrayList<>();
        long constantMicros;
        long slackMicros;

        Sum(Settings settings) {
            this.settings = settings;
        }

        /** Returns false for an expression that is no such sum. */
        boolean add(Expression labeled, boolean positive) {
            Expression value = Expressions.unlabeled(labeled);
            if (Expressions.isConstant(value)) {
                return addConstant(new ExpressionCompiler(settings).evaluate(value), positive);
            }
            if (value instanceof ColumnRef column && column.type() == DataType.TIMESTAMP) {
                return (positive ? added : subtracted).add(column.index());
            }
            if (value instanceof Cast cast
                    && isSeconds(cast.type())
                    && isSeconds(cast.input().type())) {
                slackMicros += Micros.PER_SECOND;
                return add(cast.input(), positive);
            }
            return value instanceof Call call
                    && call.arguments().size() == 2
                    && (call.name().equals("+") || call.name().equals("-"))
                    && add(call.arguments().get(0), positive)
                    && add(call.arguments().get(1), positive == call.name().equals("+"));
        }

        private static boolean isSeconds(DataType type) {
            return type == DataType.TIMESTAMP || (Types.isNumeric(type) && type != DataType.FLOAT);
        }

        private boolean addConstant(Literal constant, boolean positive) {
            double micros;
            if (constant.value() instanceof Number seconds) {
                micros = Math.rint(seconds.doubleValue() * Micros.PER_SECOND);
            } else if (constant.value() != null && constant.type() instanceof DayTimeIntervalType) {
                micros = (double) Values.toSlot(constant.value(), constant.type());
                if (Math.abs(micros) >= Micros.PER_DAY
                        && !settings.zone().getRules().isFixedOffset()) {
                    slackMicros += Micros.PER_DAY;
                }
            } else {
                return false;
            }
            constantMicros += (long) (positive ? micros : -micros);
            return Math.abs(micros) < LARGEST_MICROS && Math.abs(constantMicros) < LARGEST_MICROS;
        }
    }
}
