package dev.gyre.operators.internal.over;

import dev.gyre.api.StructType;
import dev.gyre.operators.internal.expression.ColumnRef;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.Values;
import java.util.Arrays;
import java.util.Random;

/** An input row of these tests. Times are in microseconds. */
record Payment(String card, Long time, Long cents, Double amount, String shop) {
    static final StructType SCHEMA =
            StructType.fromDDL("card STRING, ts TIMESTAMP, cents BIGINT, amount DOUBLE, shop STRING");
    static final ColumnRef CARD = ColumnRef.of(SCHEMA, 0);
    static final ColumnRef TIME = ColumnRef.of(SCHEMA, 1);
    static final ColumnRef CENTS = ColumnRef.of(SCHEMA, 2);
    static final ColumnRef AMOUNT = ColumnRef.of(SCHEMA, 3);
    static final ColumnRef SHOP = ColumnRef.of(SCHEMA, 4);

    static Payment of(String card, long time, long cents) {
        return new Payment(card, time, cents, cents / 100.0, "shop " + cents);
    }

    static Payment random(Random random, String card, Long time) {
        return new Payment(
                card,
                time,
                random.nextInt(6) == 0 ? null : (long) random.nextInt(200) - 50,
                random.nextInt(10) == 0 ? null : Math.scalb(random.nextDouble(), random.nextInt(30)),
                random.nextInt(5) == 0 ? null : "shop".repeat(random.nextInt(4)) + random.nextInt(40));
    }

    BinaryRow row() {
        return Values.row(SCHEMA, Arrays.asList(card, time == null ? null : Values.instant(time), cents, amount, shop));
    }
}
