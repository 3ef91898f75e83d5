package dev.gyre.engine.internal.plan;

import dev.gyre.api.StructType;
import dev.gyre.operators.internal.expression.Expression;
import java.util.List;

/** Each row once for each element of an array or map, followed by the generated columns. */
public record Generate(Plan input, Expression collection, Kind kind, boolean outer, StructType generated)
        implements Plan {
    /** What an element becomes. */
    public enum Kind {
        /** The element, or a map's key and value. */
        EXPLODE,
        /** The same after its position. */
        POSEXPLODE,
        /** The fields of a struct. */
        INLINE
    }

    @Override
    public StructType schema() {
        return Schemas.concat(input.schema().fields().stream(), generated.fields().stream());
    }

    @Override
    public List<Plan> inputs() {
        return List.of(input);
    }

    @Override
    public Plan withInputs(List<Plan> inputs) {
        return new Generate(inputs.get(0), collection, kind, outer, generated);
    }
}
