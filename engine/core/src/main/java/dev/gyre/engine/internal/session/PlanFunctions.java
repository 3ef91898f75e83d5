package dev.gyre.engine.internal.session;

import dev.gyre.api.DataType;
import dev.gyre.api.DayTimeIntervalType;
import dev.gyre.api.GyreException;
import dev.gyre.engine.internal.plan.TimeWindow;
import dev.gyre.operators.internal.DataException;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.function.FunctionDoc;
import dev.gyre.operators.internal.function.FunctionFamily;
import dev.gyre.operators.internal.function.Invocation;
import dev.gyre.operators.internal.function.Rule;
import dev.gyre.operators.internal.function.Sql;
import dev.gyre.operators.internal.function.interval.IntervalConstructors;
import dev.gyre.operators.internal.function.time.Durations;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.Slice;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The scalar functions that belong to steps of the plan. */
public final class PlanFunctions implements FunctionFamily {
    // Named like operators, these two stay out of every list of functions.
    public static final String DURATION_MICROS = "#duration_micros";
    public static final String IS_ONE_ROW = "#is_one_row";

    private static final String TITLE = "Time windows";

    @Override
    public String title() {
        return TITLE;
    }

    @Override
    public List<Class<?>> classes() {
        return List.of(PlanFunctions.class, StructEdits.class);
    }

    /** The entries of the functions that the analyzer turns into steps of the plan, which no registry holds. */
    public static List<FunctionDoc> reference() {
        String rows = "Generators";
        String outer = " The `_outer` form gives one row of nulls where there would be none.";
        return List.of(
                entry(
                        TITLE,
                        "window",
                        "time, duration[, slide[, offset]]",
                        "The tumbling or sliding windows that hold the time, each a struct of `start` and `end`."),
                entry(
                        TITLE,
                        "session_window",
                        "time, gap",
                        "In `GROUP BY`, the session of the row's key. It ends when no row comes within the gap."),
                entry("Aggregates", "grouping", "column", "1 if the row's grouping set leaves the column out, else 0."),
                entry(
                        "Aggregates",
                        "grouping_id",
                        "[column...]",
                        "The `grouping` of the columns as bits, the first highest."),
                entry(rows, "explode", "collection", "A row for each element of an array or entry of a map." + outer),
                entry(rows, "posexplode", "collection", "As `explode`, with the index from 0 first." + outer),
                entry(
                        rows,
                        "inline",
                        "structs",
                        "A row for each struct of an array, with a column for each field." + outer),
                entry(rows, "json_tuple", "json, key...", "One row, with the text of each of these top-level fields."),
                entry(rows, "stack", "rows, value...", "The values, dealt into so many rows."));
    }

    private static FunctionDoc entry(String family, String name, String arguments, String doc) {
        return new FunctionDoc(family, name, List.of(), arguments, "", doc);
    }

    @Rule(
            name = "window_time",
            arguments = "window",
            doc = "The last instant of a time window, which is still an event time.")
    public static Expression windowTime(Invocation call) {
        call.requireCount(1);
        for (DataType time : List.of(DataType.TIMESTAMP, DataType.TIMESTAMP_NTZ)) {
            if (call.type(0).equals(TimeWindow.type(time))) {
                return call.bind(PlanFunctions.class, "lastInstant", time, call.arguments());
            }
        }
        throw call.wrongType(0, "a window that window() or session_window() made");
    }

    public static long lastInstant(@Sql("STRUCT") BinaryRow window) {
        return window.getLong(1) - 1;
    }

    @Rule(name = DURATION_MICROS)
    public static Expression durationMicros(Invocation call) {
        if (call.type(0) instanceof DayTimeIntervalType) {
            return call.bind(
                    PlanFunctions.class,
                    "intervalMicros",
                    DataType.BIGINT,
                    List.of(call.coerce(0, DayTimeIntervalType.DAY_TO_SECOND)));
        }
        if (IntervalConstructors.isCalendarInterval(call.type(0))) {
            return call.bind(PlanFunctions.class, "calendarMicros", DataType.BIGINT, call.arguments());
        }
        if (call.type(0) != DataType.STRING) {
            throw new GyreException(
                    "DATATYPE_MISMATCH.UNEXPECTED_INPUT_TYPE",
                    "The gap of a session must be an interval or a text such as '5 minutes', not %s."
                            .formatted(call.type(0).sql()));
        }
        return call.bind(PlanFunctions.class, "textMicros", DataType.BIGINT, call.arguments());
    }

    public static long intervalMicros(@Sql(Sql.DAY_TIME) long interval) {
        return interval;
    }

    public static long calendarMicros(@Sql("STRUCT") BinaryRow monthsAndTime) {
        if (monthsAndTime.getInt(0) != 0) {
            throw new DataException(
                    "CANNOT_PARSE_INTERVAL",
                    "The gap of a session cannot hold months, whose length varies. Give it in days.");
        }
        return monthsAndTime.getLong(1);
    }

    public static long textMicros(Slice text, RecentDurations recent) {
        return recent.micros(text);
    }

    @Rule(name = IS_ONE_ROW)
    public static Expression oneRow(Invocation call) {
        return call.bind(PlanFunctions.class, "isOneRow", DataType.BOOLEAN, call.arguments());
    }

    public static boolean isOneRow(long rows) {
        if (rows > 1) {
            throw new DataException(
                    "SCALAR_SUBQUERY_TOO_MANY_ROWS",
                    "A subquery that stands for a value gave more than one row. Aggregate it, or add LIMIT 1.");
        }
        return rows == 1;
    }

    /** The last few texts that were read, since a query's gaps are few and parsing one allocates. */
    public static final class RecentDurations {
        private static final int SIZE = 16;

        private final @Nullable Slice[] texts = new Slice[SIZE];
        private final long[] micros = new long[SIZE];
        private int oldest;

        long micros(Slice text) {
            for (int i = 0; i < SIZE; i++) {
                Slice known = texts[i];
                if (known != null && known.sameBytes(text)) {
                    return micros[i];
                }
            }
            int slot = oldest;
            try {
                micros[slot] = Durations.parseMicros(text.toString());
            } catch (GyreException e) {
                throw DataException.about(
                        "CANNOT_PARSE_INTERVAL",
                        "The gap {} is not a fixed length of time, such as '5 minutes'.",
                        text.toString());
            }
            texts[slot] = Slice.of(text.toBytes());
            oldest = (slot + 1) % SIZE;
            return micros[slot];
        }
    }
}
