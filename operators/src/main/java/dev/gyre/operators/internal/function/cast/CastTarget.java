package dev.gyre.operators.internal.function.cast;

import dev.gyre.api.DataType;
import dev.gyre.operators.internal.DataException;
import dev.gyre.operators.internal.expression.Cast;
import dev.gyre.operators.internal.row.Layout;

/** The cast that a conversion serves: the range of its type, and what becomes of a value outside it. */
public final class CastTarget {
    private final Cast cast;
    private final boolean lenient;
    private final int unusedBits;

    CastTarget(Cast cast) {
        this.cast = cast;
        lenient = cast.mode() == Cast.Mode.TRY;
        unusedBits = Long.SIZE
                - switch (Layout.of(cast.type())) {
                    case BYTE -> Byte.SIZE;
                    case SHORT -> Short.SIZE;
                    case INT -> Integer.SIZE;
                    default -> Long.SIZE;
                };
    }

    /** Whether it is a {@code TRY_CAST}. Ask before boxing a value for {@link #refuse}. */
    boolean lenient() {
        return lenient;
    }

    DataType type() {
        return cast.type();
    }

    boolean holds(long value) {
        return (value << unusedBits) >> unusedBits == value;
    }

    DataException overflow(Object value) {
        return refuse("CAST_OVERFLOW", value);
    }

    DataException refuse(String condition, Object value) {
        boolean range = condition.equals("CAST_OVERFLOW") || condition.startsWith("NUMERIC");
        String template = "The %s {} %s %s. Correct the value, or use TRY_CAST to get null."
                .formatted(
                        cast.input().type().sql(),
                        range ? "does not fit in" : "is not a valid",
                        cast.type().sql());
        return DataException.about(condition, template, value).in(cast.fullSql());
    }
}
