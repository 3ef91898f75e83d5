package dev.gyre.operators.internal.function;

import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * The SQL type of an argument or, on a method, of its result. It is one of:
 *
 * <ul>
 *   <li>a type: {@code DATE}, {@code BINARY}, {@code DECIMAL(8,6)}, {@code INTERVAL DAY TO SECOND};
 *   <li>a family, whose members are left as they are: {@code ANY}, {@code NUMERIC}, {@code INTEGRAL}, {@code DECIMAL},
 *       {@code ANY_TIMESTAMP}, {@code STRUCT};
 *   <li>a variable of one letter: all arguments that share it are cast to their common type;
 *   <li>{@code ARRAY<T>}, {@code MAP<K,V>} or {@code STRUCT<key:K,value:V>} of any of these;
 *   <li>for results and scratch, {@code $0}: the type of the first argument, and so on.
 * </ul>
 */
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.METHOD, ElementType.PARAMETER})
public @interface Sql {
    String DAY_TIME = "INTERVAL DAY TO SECOND";
    String YEAR_MONTH = "INTERVAL YEAR TO MONTH";

    String value();
}
