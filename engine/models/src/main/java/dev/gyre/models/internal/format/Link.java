package dev.gyre.models.internal.format;

import java.util.function.DoubleUnaryOperator;

/** Turns the sums of a model's trees into its scores, in place. It uses {@link StrictMath}, so a replay gets the same. */
@FunctionalInterface
interface Link {
    Link IDENTITY = margins -> {};
    Link EXPONENTIAL = each(StrictMath::exp);
    Link SOFTMAX = margins -> {
        double largest = Double.NEGATIVE_INFINITY;
        for (double margin : margins) {
            largest = Math.max(largest, margin);
        }
        double sum = 0;
        for (int i = 0; i < margins.length; i++) {
            margins[i] = StrictMath.exp(margins[i] - largest);
            sum += margins[i];
        }
        for (int i = 0; i < margins.length; i++) {
            margins[i] /= sum;
        }
    };

    void apply(double[] margins);

    static Link sigmoid(double steepness) {
        return each(margin -> 1 / (1 + StrictMath.exp(-steepness * margin)));
    }

    static Link each(DoubleUnaryOperator function) {
        return margins -> {
            for (int i = 0; i < margins.length; i++) {
                margins[i] = function.applyAsDouble(margins[i]);
            }
        };
    }

    default Link then(Link next) {
        return margins -> {
            apply(margins);
            next.apply(margins);
        };
    }
}
