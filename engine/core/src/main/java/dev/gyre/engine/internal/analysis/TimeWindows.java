package dev.gyre.engine.internal.analysis;

import dev.gyre.api.DataType;
import dev.gyre.api.DayTimeIntervalType;
import dev.gyre.api.GyreException;
import dev.gyre.api.StructType;
import dev.gyre.engine.internal.plan.SessionWindow;
import dev.gyre.engine.internal.plan.TimeWindow;
import dev.gyre.engine.internal.session.PlanFunctions;
import dev.gyre.engine.internal.sql.Term;
import dev.gyre.operators.internal.expression.Case;
import dev.gyre.operators.internal.expression.ColumnRef;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Expressions;
import dev.gyre.operators.internal.expression.Literal;
import dev.gyre.operators.internal.expression.Types;
import dev.gyre.operators.internal.function.Coercion;
import dev.gyre.operators.internal.function.time.Durations;
import dev.gyre.operators.internal.row.Values;
import java.util.ArrayList;
import java.util.List;

/** Resolves {@code window} and {@code session_window}. */
record TimeWindows(TermResolver terms) {
    private static final int MOST_ARGUMENTS = 4;

    Expression defer(Term.Call call) {
        List<Expression> arguments = terms.resolveAll(call.arguments());
        boolean session = call.name().equals("session_window");
        Arity.require(call.name(), arguments.size(), 2, session ? 2 : MOST_ARGUMENTS);
        Expression time = time(call.name(), arguments.get(0));
        Deferrals deferrals = terms.deferrals();
        List<Object> key = new ArrayList<>(List.of(call.name(), Equivalence.text(time)));
        Deferred.Timed value = session ? session(time, arguments.get(1), key) : window(time, arguments, key);
        ColumnRef column = deferrals.share(key, value, call.name(), TimeWindow.type(time.type()), false);
        if (deferrals.all(Deferred.Timed.class).size() > 1) {
            throw new GyreException(
                    "MULTIPLE_TIME_WINDOWS",
                    "One SELECT cannot have two different time windows. Give each its own, and combine them with UNION ALL.");
        }
        return column;
    }

    private Deferred.Timed session(Expression time, Expression gap, List<Object> key) {
        Expression gapMicros = gapMicros(gap);
        key.add(Equivalence.text(gapMicros));
        return new Deferred.Timed(
                List.of(time, gapMicros), (input, values) -> new SessionWindow(input, values.get(0), values.get(1)));
    }

    private Deferred.Timed window(Expression time, List<Expression> arguments, List<Object> key) {
        long length = micros(arguments.get(1));
        long slide = arguments.size() > 2 ? micros(arguments.get(2)) : length;
        long offset = arguments.size() > 3 ? micros(arguments.get(3)) : 0;
        check(length, slide, offset);
        key.add(List.of(length, slide, offset));
        return new Deferred.Timed(
                List.of(time), (input, values) -> new TimeWindow(input, values.get(0), length, slide, offset));
    }

    private static void check(long length, long slide, long offset) {
        if (length <= 0 || slide <= 0) {
            throw new GyreException(
                    "DATATYPE_MISMATCH.VALUE_OUT_OF_RANGE", "The length and the slide of a window must be above zero.");
        }
        if (slide > length || offset >= slide || offset <= -slide) {
            throw new GyreException(
                    "DATATYPE_MISMATCH.PARAMETER_CONSTRAINT_VIOLATION",
                    slide > length
                            ? "A window of %s cannot slide by %s, since rows would fall between windows. The length comes first."
                                    .formatted(Durations.format(length), Durations.format(slide))
                            : "The start of a window must be shorter than its slide of %s."
                                    .formatted(Durations.format(slide)));
        }
    }

    private Expression time(String function, Expression value) {
        DataType type = value.type();
        if (type instanceof StructType) {
            return terms.environment().functions().resolve("window_time", value);
        }
        if (!Coercion.canCastImplicitly(type, DataType.TIMESTAMP)) {
            throw new GyreException(
                    "DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE",
                    "%s needs a timestamp, but %s is %s. Convert it, as with timestamp_millis."
                            .formatted(function, value.sql(), type.sql()));
        }
        return Types.isTimestamp(type) ? value : Coercion.implicitCast(value, DataType.TIMESTAMP);
    }

    private long micros(Expression duration) {
        Literal constant = terms.environment().constant(duration, "NON_FOLDABLE_ARGUMENT", "A window's duration");
        Object value = constant.value();
        if (value instanceof String text) {
            return Durations.parseMicros(text);
        }
        if (value != null && (constant.type() instanceof DayTimeIntervalType || Types.isIntegral(constant.type()))) {
            return Values.toSlot(value, constant.type());
        }
        throw new GyreException(
                "CANNOT_PARSE_INTERVAL",
                "%s is not a fixed length of time. Write one as '10 minutes'.".formatted(constant.sql()));
    }

    /** The gaps of a {@code CASE} are read here, so that no text is parsed for each row. */
    private Expression gapMicros(Expression gap) {
        if (gap instanceof Literal literal) {
            return literal.value() == null ? new Literal(null, DataType.BIGINT) : Literal.of(micros(gap));
        }
        if (Expressions.unlabeled(gap) instanceof Case choice) {
            List<Case.When> branches = choice.branches().stream()
                    .map(branch -> new Case.When(branch.condition(), gapMicros(branch.result())))
                    .toList();
            return new Case(branches, gapMicros(choice.otherwise()));
        }
        return terms.environment().functions().resolve(PlanFunctions.DURATION_MICROS, gap);
    }
}
