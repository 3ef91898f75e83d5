package dev.gyre.operators.internal.function.user;

import dev.gyre.api.Row;
import java.lang.reflect.Parameter;
import java.util.Map;
import java.util.function.DoubleBinaryOperator;
import java.util.function.DoublePredicate;
import java.util.function.DoubleUnaryOperator;
import java.util.function.Function;
import java.util.function.LongBinaryOperator;
import java.util.function.LongPredicate;
import java.util.function.LongUnaryOperator;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** What {@link UserCalls} runs in place of users' code while a query warms up. */
public final class StandIns {
    private static final Map<Class<?>, Object> BY_TYPE = Map.ofEntries(
            Map.entry(DoubleUnaryOperator.class, (DoubleUnaryOperator) value -> value),
            Map.entry(DoubleBinaryOperator.class, (DoubleBinaryOperator) (first, second) -> first),
            Map.entry(DoublePredicate.class, (DoublePredicate) value -> value % 2 < 1),
            Map.entry(LongUnaryOperator.class, (LongUnaryOperator) value -> value),
            Map.entry(LongBinaryOperator.class, (LongBinaryOperator) (first, second) -> first),
            Map.entry(LongPredicate.class, (LongPredicate) value -> value % 2 == 0),
            Map.entry(ToDoubleFunction.class, (ToDoubleFunction<Row>) row -> 1),
            Map.entry(ToLongFunction.class, (ToLongFunction<Row>) row -> 1),
            Map.entry(Predicate.class, (Predicate<Row>) row -> true),
            Map.entry(Function.class, (Function<Row, @Nullable Object>) row -> null),
            Map.entry(BoxedCode.class, (BoxedCode) arguments -> null));

    private StandIns() {}

    /** What to give a method's parameter, or null if it does not take a user's code. */
    public static @Nullable Object of(Parameter parameter) {
        return parameter.getDeclaringExecutable().getDeclaringClass() == UserCalls.class
                ? BY_TYPE.get(parameter.getType())
                : null;
    }
}
