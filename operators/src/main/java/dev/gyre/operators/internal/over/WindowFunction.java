package dev.gyre.operators.internal.over;

import dev.gyre.api.DataType;
import dev.gyre.api.GyreException;
import dev.gyre.operators.internal.aggregate.AggregateCall;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Literal;
import dev.gyre.operators.internal.function.Coercion;
import dev.gyre.operators.internal.function.FunctionDoc;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The functions that only a window has. Every aggregate, also {@code first_value} and {@code last_value}, works too. */
public enum WindowFunction {
    ROW_NUMBER("", "The row's place in its partition, from 1."),
    RANK("", "One more than the number of rows ordered before this one. Ties leave gaps."),
    DENSE_RANK("", "The place of the row's ordering value among the distinct ones, from 1."),
    PERCENT_RANK("", "(rank - 1) / (rows in the partition - 1). Only in a batch query."),
    CUME_DIST("", "The share of the partition that is not ordered after this row. Only in a batch query."),
    NTILE("buckets", "Which of so many even buckets the row falls in, from 1. Only in a batch query."),
    LAG("value[, offset[, default]]", "The value so many rows back, or the default if there is no such row."),
    LEAD("value[, offset[, default]]", "The value so many rows ahead, or the default. Only in a batch query."),
    NTH_VALUE("value, n", "The value in the frame's nth row, from 1, or null if it has fewer.");

    private static final Literal ONE = new Literal(1, DataType.INT);

    private final String parameters;
    private final String doc;

    WindowFunction(String parameters, String doc) {
        this.parameters = parameters;
        this.doc = doc;
    }

    /** The function of this name in any case, or null. */
    public static @Nullable WindowFunction named(String name) {
        return Stream.of(values())
                .filter(function -> function.name().equalsIgnoreCase(name))
                .findFirst()
                .orElse(null);
    }

    public String sqlName() {
        return name().toLowerCase(Locale.ROOT);
    }

    private String signature() {
        return sqlName() + "(" + parameters + ")";
    }

    public static List<FunctionDoc> reference() {
        return Stream.of(values())
                .map(function -> new FunctionDoc(
                        "Window functions", function.sqlName(), List.of(), function.parameters, "", function.doc))
                .toList();
    }

    /** Checks and completes a call. Arguments that are constant must have been folded to literals. */
    public AggregateCall resolve(
            List<Expression> arguments, boolean distinct, boolean ignoreNulls, @Nullable Expression filter) {
        boolean picksValue = this == LAG || this == LEAD || this == NTH_VALUE;
        if (distinct || filter != null || (ignoreNulls && !picksValue)) {
            String clause = distinct ? "DISTINCT" : filter != null ? "FILTER" : "IGNORE NULLS";
            throw new GyreException(
                    "INVALID_SQL_SYNTAX.FUNCTION_WITH_UNSUPPORTED_SYNTAX",
                    "%s does not take %s. Leave it out.".formatted(sqlName(), clause));
        }
        return switch (this) {
            case ROW_NUMBER, RANK, DENSE_RANK -> call(counted(arguments, 0, 0), false, DataType.INT, false);
            case PERCENT_RANK, CUME_DIST -> call(counted(arguments, 0, 0), false, DataType.DOUBLE, false);
            case NTILE -> {
                Expression buckets = counted(arguments, 0, 1).isEmpty() ? ONE : arguments.get(0);
                yield call(List.of(positive(buckets)), false, DataType.INT, false);
            }
            case NTH_VALUE -> {
                Expression value = counted(arguments, 2, 2).get(0);
                yield call(List.of(value, positive(arguments.get(1))), ignoreNulls, value.type(), true);
            }
            case LAG, LEAD -> shifted(counted(arguments, 1, 3), ignoreNulls);
        };
    }

    private AggregateCall shifted(List<Expression> arguments, boolean ignoreNulls) {
        Expression value = arguments.get(0);
        Expression offset = arguments.size() > 1 ? constant(arguments.get(1)) : ONE;
        Expression otherwise = arguments.size() > 2 ? arguments.get(2) : new Literal(null, value.type());
        if (!Coercion.canCastImplicitly(otherwise.type(), value.type())) {
            throw new GyreException(
                    "DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE",
                    "The default of %s must be %s like its value, not %s. Cast it."
                            .formatted(
                                    sqlName(),
                                    value.type().sql(),
                                    otherwise.type().sql()));
        }
        return call(
                List.of(value, offset, Coercion.implicitCast(otherwise, value.type())),
                ignoreNulls,
                value.type(),
                true);
    }

    /** The frame that a call always has, as Spark spells it, or null if a query may choose. */
    @Nullable
    Frame requiredFrame(AggregateCall call) {
        if (this == LAG || this == LEAD) {
            Frame.Bound row = Frame.Bound.following(new Literal((int) rowsAhead(call), DataType.INT));
            return new Frame(Frame.Kind.ROWS, row, row);
        }
        return this == NTH_VALUE ? null : this == CUME_DIST ? Frame.RANGE_SO_FAR : Frame.ROWS_SO_FAR;
    }

    /** Where the row that a {@code lag} or {@code lead} reads lies: negative before the current one. */
    public static long rowsAhead(AggregateCall shift) {
        long offset = intArgument(shift, 1);
        return named(shift.name()) == LAG ? -offset : offset;
    }

    /** The value of an argument that {@link #resolve} found to be constant. */
    public static int intArgument(AggregateCall call, int index) {
        return (Integer) Objects.requireNonNull(((Literal) call.arguments().get(index)).value());
    }

    private AggregateCall call(List<Expression> arguments, boolean ignoreNulls, DataType type, boolean nullable) {
        return new AggregateCall(sqlName(), arguments, false, ignoreNulls, null, type, nullable);
    }

    private List<Expression> counted(List<Expression> arguments, int least, int most) {
        if (arguments.size() < least || arguments.size() > most) {
            throw new GyreException(
                    "WRONG_NUM_ARGS.WITHOUT_SUGGESTION",
                    "%s does not take %d arguments. Write %s.".formatted(sqlName(), arguments.size(), signature()));
        }
        return arguments;
    }

    private Literal constant(Expression argument) {
        if (!(argument instanceof Literal literal)) {
            throw new GyreException(
                    "DATATYPE_MISMATCH.NON_FOLDABLE_INPUT",
                    "%s needs a constant in place of %s.".formatted(signature(), argument.sql()));
        }
        if (!(literal.value() instanceof Number number) || number.doubleValue() != number.intValue()) {
            throw new GyreException(
                    "DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE",
                    "%s needs an INT in place of %s.".formatted(signature(), argument.sql()));
        }
        return new Literal(number.intValue(), DataType.INT);
    }

    private Literal positive(Expression argument) {
        Literal literal = constant(argument);
        if (literal.value() instanceof Integer number && number < 1) {
            throw new GyreException(
                    "DATATYPE_MISMATCH.VALUE_OUT_OF_RANGE",
                    "%s needs a number of at least 1 in place of %d.".formatted(signature(), number));
        }
        return literal;
    }
}
