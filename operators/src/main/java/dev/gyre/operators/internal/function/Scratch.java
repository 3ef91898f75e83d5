package dev.gyre.operators.internal.function;

import dev.gyre.api.DataType;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.Ordering;
import dev.gyre.operators.internal.row.RowWriter;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Marks a parameter as working memory of the call site, not an argument. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.PARAMETER)
public @interface Scratch {
    /**
     * The type, written as for {@link Sql}, that goes to a {@link DataType} parameter of its constructor, or sizes a
     * {@link BinaryRow} or {@link RowWriter}. The default is the result's. An {@link Ordering} refuses maps.
     */
    String value() default "";
}
