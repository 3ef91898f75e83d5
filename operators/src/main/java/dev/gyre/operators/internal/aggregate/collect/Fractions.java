package dev.gyre.operators.internal.aggregate.collect;

import dev.gyre.operators.internal.row.ArrayWriter;
import dev.gyre.operators.internal.row.FieldWriter;

/** The fractions that a percentile is asked for: one, which gives a value, or an array, which gives an array. */
public final class Fractions {
    private final double[] fractions;
    private final boolean asArray;
    private final ArrayWriter array = new ArrayWriter(Integer.MAX_VALUE);

    /** Sets a field to the value at a fraction. */
    interface Quantiles {
        void write(double fraction, FieldWriter out, int index);
    }

    public Fractions(double[] fractions, boolean asArray) {
        this.fractions = fractions.clone();
        this.asArray = asArray;
    }

    void write(boolean anyValue, Quantiles quantiles, FieldWriter out, int index) {
        if (!anyValue || fractions.length == 0) {
            out.setNull(index);
        } else if (asArray) {
            array.reset();
            for (int i = 0; i < fractions.length; i++) {
                quantiles.write(fractions[i], array, i);
            }
            out.setSlice(index, array.slice());
        } else {
            quantiles.write(fractions[0], out, index);
        }
    }
}
