package dev.gyre.engine.internal.plan;

import dev.gyre.api.StructField;
import dev.gyre.api.StructType;
import dev.gyre.operators.internal.aggregate.AggregateCall;
import dev.gyre.operators.internal.expression.Expression;
import java.util.stream.Stream;

/** Builds the schemas of plans. */
final class Schemas {

    private Schemas() {}

    static StructField field(String name, Expression value) {
        return new StructField(name, value.type(), value.nullable());
    }

    static StructField field(AggregateCall call) {
        return new StructField(call.sql(), call.type(), call.nullable());
    }

    static StructType concat(Stream<StructField> first, Stream<StructField> second) {
        return new StructType(Stream.concat(first, second).toList());
    }
}
