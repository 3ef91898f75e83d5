package dev.gyre.engine.internal.plan;

import dev.gyre.api.StructField;
import dev.gyre.api.StructType;
import java.util.List;
import java.util.stream.IntStream;

/** The rows of all inputs, whose columns already have the same types. The first names them. */
public record Union(List<Plan> inputs) implements Plan {
    public Union {
        inputs = List.copyOf(inputs);
    }

    @Override
    public StructType schema() {
        List<StructType> schemas = inputs.stream().map(Plan::schema).toList();
        StructType first = schemas.get(0);
        return new StructType(IntStream.range(0, first.size())
                .mapToObj(i -> new StructField(
                        first.field(i).name(),
                        first.field(i).dataType(),
                        schemas.stream().anyMatch(schema -> schema.field(i).nullable())))
                .toList());
    }

    @Override
    public Plan withInputs(List<Plan> inputs) {
        return new Union(inputs);
    }
}
