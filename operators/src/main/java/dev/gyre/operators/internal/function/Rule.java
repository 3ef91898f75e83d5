package dev.gyre.operators.internal.function;

import dev.gyre.operators.internal.expression.Labeled;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Declares a function by a method that runs at analysis: {@code public static Expression name(Invocation call)}. It
 * checks and casts the arguments, and either {@linkplain Invocation#bind binds} a method written as for {@link Scalar}
 * to a type that it computed, or builds the function from others. It may return null to leave the call to the other
 * rules and then the overloads of the same name.
 */
@Retention(RetentionPolicy.RUNTIME)
@Target(ElementType.METHOD)
public @interface Rule {
    /** In lower case, or an operator's symbol. */
    String name();

    String[] aliases() default {};

    /** The arguments as the reference shows them, such as {@code "number[, scale]"}. */
    String arguments() default "";

    /** A sentence for the reference. Without one, only its arguments, if given, are listed. */
    String doc() default "";

    /** Whether the result keeps its own text and shape. Otherwise it is {@link Labeled} with the text of the call. */
    boolean transparent() default false;

    /** Whether it is a higher-order function. */
    boolean lambdas() default false;
}
