package dev.gyre.models.internal;

import dev.gyre.models.internal.format.Model;
import dev.gyre.operators.internal.Resources;
import dev.gyre.operators.internal.RowContext;
import dev.gyre.operators.internal.function.OrNull;
import dev.gyre.operators.internal.function.Scalar;
import dev.gyre.operators.internal.function.Sql;
import dev.gyre.operators.internal.row.ArrayWriter;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.Value;
import org.jspecify.annotations.Nullable;

/** What generated code calls, by the convention of {@link Scalar}. */
public final class ModelCalls {
    private ModelCalls() {}

    public static double score(@OrNull Value[] features, Scoring scoring) {
        return scoring.score(features)[0];
    }

    @Sql("ARRAY<DOUBLE>")
    public static Slice scores(@OrNull Value[] features, Scoring scoring, ArrayWriter out) {
        double[] scores = scoring.score(features);
        for (int i = 0; i < scores.length; i++) {
            out.setDouble(i, scores[i]);
        }
        return out.slice();
    }

    public static Slice version(Slice function, Label label) {
        return label.slot.get();
    }

    /** One call site's memory, on one thread. It allocates only for the first row after a swap. */
    public static final class Scoring {
        private final Resources.Slot<Usage.Binding> slot;
        private @Nullable Prepared prepared;

        @SuppressWarnings("ArrayRecordComponent")
        private record Prepared(Usage.Binding binding, Model.Scorer scorer, double[] features) {}

        public Scoring(Usage usage, RowContext context) {
            slot = context.resources().slot(usage);
        }

        @SuppressWarnings("ReferenceEquality")
        double[] score(Value[] arguments) {
            Usage.Binding binding = slot.get();
            Prepared ready = prepared;
            if (ready == null || ready.binding != binding) {
                ready = new Prepared(binding, binding.model().newScorer(), new double[binding.arguments().length]);
                prepared = ready;
            }
            for (int i = 0; i < ready.features.length; i++) {
                Value argument = arguments[binding.arguments()[i]];
                ready.features[i] = argument.isNull() ? Double.NaN : argument.getDouble();
            }
            return ready.scorer.score(ready.features);
        }
    }

    /** Where one call site finds the label of the version in use. */
    public static final class Label {
        private final Resources.Slot<Slice> slot;

        public Label(ModelFunction function, RowContext context) {
            slot = context.resources().slot(function);
        }
    }
}
