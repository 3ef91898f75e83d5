package dev.gyre.operators.internal.function;

import dev.gyre.operators.internal.DataException;
import dev.gyre.operators.internal.RowContext;
import dev.gyre.operators.internal.Settings;
import dev.gyre.operators.internal.row.ArrayWriter;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.Ordering;
import dev.gyre.operators.internal.row.RowWriter;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.SliceBuilder;
import dev.gyre.operators.internal.row.Value;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;
import java.time.ZoneId;

/**
 * Declares a public static method of a public class as one overload of a SQL function or operator. Generated code calls
 * it directly. Its parameters, in any order, are the SQL arguments and whatever else it needs.
 *
 * <p><b>Arguments and results.</b> A primitive stands for its SQL type, a {@link Slice} for {@code STRING} and a {@link
 * Decimal} for any decimal; {@link Sql} says otherwise. A {@link Value} holds any type, a {@code Value[]} takes all
 * further arguments, and a {@link BinaryRow} with {@code @Sql} views an array's elements, a struct's fields or a map's
 * two arrays. Change no argument but a {@code Decimal}. A returned slice or value may view an argument or scratch memory. A returned
 * {@code Decimal} is rounded half up to the result type, and must fit it.
 *
 * <p><b>Nulls.</b> A null argument gives null without a call, unless its parameter is {@link OrNull}. To give null,
 * return a {@code @Nullable Slice} or {@code @Nullable Decimal} that is null, a {@code Value} that holds null or, for a
 * primitive, use a {@link NullResult}.
 *
 * <p><b>Everything else</b> is made once for each call site and thread:
 *
 * <ul>
 *   <li>{@link SliceBuilder}, {@link ArrayWriter}, {@link RowWriter} (sized for the result struct, or two fields for a
 *       map): emptied before each call when they are the method's own parameters;
 *   <li>{@link Scratch} {@code Slice}, {@code Value}, {@code Decimal} or {@link Ordering}, and a plain {@code BinaryRow};
 *   <li>the session's {@code Zone} or {@link ZoneId}, {@link Settings}, {@link RowContext}, {@link CallSite};
 *   <li>any other public class with a public constructor whose parameters are all from this list. This is where a
 *       pattern is prepared from {@link CallSite#constant}.
 * </ul>
 *
 * <p>Bad values throw {@link DataException#about}; the caller adds the text of the expression. Among overloads, the one
 * that needs the mildest implicit casts wins. What patterns cannot express is a {@link Rule}.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Scalar {
    /** In lower case, or an operator's symbol. */
    String name();

    String[] aliases() default {};

    /** A sentence for the reference. One overload's is enough. */
    String doc() default "";

    /** A second name, such as {@code try_to_date}, under which a {@link DataException} gives null. */
    String tryName() default "";

    /** False if equal arguments may give different results. */
    boolean deterministic() default true;

    /** False if no argument makes it throw. */
    boolean canFail() default true;

    /** Decides between overloads that fit equally well, as for a string or a null: the highest wins. */
    int priority() default 0;

    /** What follows {@code DATATYPE_MISMATCH.} when the arguments disagree about a type variable. */
    String mismatch() default "DATA_DIFF_TYPES";
}
