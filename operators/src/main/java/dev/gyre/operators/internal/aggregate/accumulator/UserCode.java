package dev.gyre.operators.internal.aggregate.accumulator;

import dev.gyre.api.Aggregator;
import dev.gyre.api.GyreException;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A user's aggregator, with the types that its class declares. */
public record UserCode(
        Aggregator<@Nullable Object, Object, @Nullable Object> aggregator, Type input, Type buffer, Type result) {
    @SuppressWarnings("unchecked") // Each value is converted to the declared type before it is passed.
    public static UserCode of(Aggregator<?, ?, ?> aggregator) {
        Map<Type, Type> bound = new HashMap<>();
        bind(aggregator.getClass(), bound);
        List<Type> types = Stream.<Type>of(Aggregator.class.getTypeParameters())
                .map(each -> bound.getOrDefault(each, each))
                .toList();
        if (types.stream().anyMatch(TypeVariable.class::isInstance)) {
            throw new GyreException(
                    "ENCODER_NOT_FOUND",
                    "%s does not say what it takes, keeps and gives. Declare it as, for example, Aggregator<Double, Totals, Double>."
                            .formatted(aggregator.getClass().getName()));
        }
        return new UserCode(
                (Aggregator<@Nullable Object, Object, @Nullable Object>) aggregator,
                types.get(0),
                types.get(1),
                types.get(2));
    }

    /** Notes what each type parameter of a type and of its supertypes stands for. */
    private static void bind(@Nullable Type type, Map<Type, Type> bound) {
        if (type instanceof ParameterizedType generic) {
            Type[] parameters = ((Class<?>) generic.getRawType()).getTypeParameters();
            for (int i = 0; i < parameters.length; i++) {
                Type argument = generic.getActualTypeArguments()[i];
                bound.put(parameters[i], bound.getOrDefault(argument, argument));
            }
            bind(generic.getRawType(), bound);
        } else if (type instanceof Class<?> named) {
            bind(named.getGenericSuperclass(), bound);
            Stream.of(named.getGenericInterfaces()).forEach(each -> bind(each, bound));
        }
    }
}
