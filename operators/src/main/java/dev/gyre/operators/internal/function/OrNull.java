package dev.gyre.operators.internal.function;

import dev.gyre.operators.internal.row.Value;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/** Marks a {@link Value} or {@code Value[]} argument that the function wants to see even if it holds null. */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.PARAMETER)
public @interface OrNull {}
