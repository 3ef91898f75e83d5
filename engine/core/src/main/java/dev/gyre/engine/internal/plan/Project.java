package dev.gyre.engine.internal.plan;

import dev.gyre.api.StructType;
import dev.gyre.operators.internal.expression.Expression;
import java.util.List;
import java.util.stream.IntStream;

/** A named column for each expression. */
public record Project(Plan input, List<Expression> expressions, List<String> names) implements Plan {
    public Project {
        expressions = List.copyOf(expressions);
        names = List.copyOf(names);
    }

    @Override
    public StructType schema() {
        return new StructType(IntStream.range(0, names.size())
                .mapToObj(i -> Schemas.field(names.get(i), expressions.get(i)))
                .toList());
    }

    @Override
    public List<Plan> inputs() {
        return List.of(input);
    }

    @Override
    public Plan withInputs(List<Plan> inputs) {
        return new Project(inputs.get(0), expressions, names);
    }
}
