package dev.gyre.spark.internal.flow;

import static org.apache.spark.sql.functions.col;
import static org.apache.spark.sql.functions.lit;
import static org.apache.spark.sql.functions.udf;

import dev.gyre.engine.internal.planner.join.TableJoin;
import dev.gyre.operators.internal.codegen.PairPredicate;
import dev.gyre.operators.internal.codegen.Projection;
import dev.gyre.operators.internal.expression.Literal;
import dev.gyre.operators.internal.join.JoinKeys;
import dev.gyre.operators.internal.join.LookupJoin;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.stateful.RowKey;
import dev.gyre.operators.internal.stateless.PairOutput;
import dev.gyre.spark.internal.job.Address;
import java.util.List;
import java.util.function.Consumer;
import org.apache.spark.sql.Column;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.api.java.UDF4;
import org.apache.spark.sql.types.DataTypes;
import org.jspecify.annotations.Nullable;

/**
 * A join with a table. Spark pairs the rows, by a broadcast or a shuffle, so the table may have any size. Gyre's code
 * computes the keys, the rest of the condition and the output.
 */
final class Joins {
    private static final int RIGHT_POSITION = 3;
    private static final int RIGHT_ROW = 4;

    private Joins() {}

    static Dataset<Row> of(Dataset<Row> left, Dataset<Row> right, LookupJoin.Spec spec, Address address) {
        Column condition = spec.keys().isEmpty() ? lit(true) : col("key").equalTo(col("rightKey"));
        if (!spec.residual().equals(Literal.TRUE)) {
            condition = condition.and(udf(new Residual(address), DataTypes.BooleanType)
                    .apply(col("position"), col("late"), col("row"), col("rightRow")));
        }
        boolean paired = spec.kind() != LookupJoin.Kind.SEMI && spec.kind() != LookupJoin.Kind.ANTI;
        Dataset<Row> pairs = keyed(left, address, 0)
                .join(
                        keyed(right, address, 1).toDF("rightPosition", "rightLate", "rightRow", "rightKey"),
                        condition,
                        spec.kind().name())
                .select(
                        col("position"),
                        col("late"),
                        col("row"),
                        paired
                                ? col("rightPosition")
                                : lit(null).cast(DataTypes.BinaryType).as("rightPosition"),
                        paired
                                ? col("rightRow")
                                : lit(null).cast(DataTypes.BinaryType).as("rightRow"));
        return Parcels.through(pairs, Parcels.SCHEMA, out -> output(address, out));
    }

    private static LookupJoin.Spec specAt(Address address) {
        return ((TableJoin) address.fragment().piece()).spec();
    }

    /** Equal keys have equal bytes, and one that matches nothing is null. */
    private static Dataset<Row> keyed(Dataset<Row> parcels, Address address, int side) {
        return Parcels.through(parcels, Parcels.SCHEMA.add("key", DataTypes.BinaryType), out -> {
            JoinKeys keys = specAt(address).keys();
            List<RowKey.Part> parts = side == 0 ? keys.left() : keys.right();
            Bench bench = new Bench(address);
            Projection projection = bench.build(
                    bench.scratch(),
                    context -> context.compiler()
                            .key(parts.stream().map(RowKey.Part::value).toList())
                            .create(context.rows()));
            BinaryRow view = Parcels.viewOf(address.input(side));
            return parcel -> {
                BinaryRow key = projection.apply(Parcels.open(parcel, view));
                boolean matchesNothing = false;
                for (int i = 0; i < parts.size(); i++) {
                    matchesNothing |= key.isNull(i) && !parts.get(i).nullSafe();
                }
                out.accept(Parcels.extend(parcel, new Object[] {matchesNothing ? null : Parcels.bytes(key)}));
            };
        });
    }

    private static Consumer<Row> output(Address address, Consumer<Row> out) {
        Bench bench = new Bench(address);
        PairOutput output = bench.build(
                bench.scratch(), context -> new PairOutput(specAt(address).shape(), context, bench.packing(out)));
        BinaryRow left = Parcels.viewOf(address.input(0));
        BinaryRow right = Parcels.viewOf(address.input(1));
        return pair -> {
            if (pair.isNullAt(RIGHT_ROW)) {
                bench.moveTo(pair);
                output.emitLeftAlone(Parcels.open(pair, left));
                return;
            }
            byte[] rightPosition = pair.getAs(RIGHT_POSITION);
            right.wrap(Slice.of(pair.<byte[]>getAs(RIGHT_ROW)));
            if (pair.isNullAt(Parcels.ROW)) {
                bench.moveTo(Positions.then(Positions.LAST, rightPosition), false);
                output.emitRightAlone(right);
            } else {
                bench.moveTo(Positions.then(Parcels.position(pair), rightPosition), pair.getBoolean(Parcels.LATE));
                output.emit(Parcels.open(pair, left), right);
            }
        };
    }

    /** Each task has a copy of its own, which it sets up at the first pair. */
    private static final class Residual implements UDF4<byte[], Boolean, byte[], byte[], Boolean> {
        private static final long serialVersionUID = 1;

        private final Address address;
        private transient @Nullable Ready ready;

        private record Ready(Bench bench, PairPredicate condition, BinaryRow left, BinaryRow right) {}

        Residual(Address address) {
            this.address = address;
        }

        @Override
        public Boolean call(byte[] position, Boolean late, byte[] left, byte[] right) {
            if (ready == null) {
                Bench bench = new Bench(address);
                LookupJoin.Spec spec = specAt(address);
                PairPredicate condition = bench.build(
                        bench.scratch(),
                        context -> context.compiler()
                                .pairPredicate(
                                        spec.residual(), spec.shape().left().size())
                                .create(context.rows()));
                ready = new Ready(bench, condition, Parcels.viewOf(address.input(0)), Parcels.viewOf(address.input(1)));
            }
            ready.bench.moveTo(position, late);
            return ready.condition.test(ready.left.wrap(Slice.of(left)), ready.right.wrap(Slice.of(right)));
        }
    }
}
