package dev.gyre.engine.internal.dataflow;

import dev.gyre.operators.internal.codegen.Template;
import org.jspecify.annotations.Nullable;

/** The end of a row's batch, and that of the batch without data, as a {@link Template}. */
final class WatermarkMove implements RowEnd {
    private final QueryWatermark watermark;
    private final @Nullable BetweenRows operators;
    private final boolean atOnce;

    /** Unless a move is applied at once, the next row's end applies it. */
    WatermarkMove(QueryWatermark watermark, @Nullable BetweenRows operators, boolean atOnce) {
        this.watermark = watermark;
        this.operators = operators;
        this.atOnce = atOnce;
    }

    @Override
    public void run() {
        if (!atOnce && watermark.isPending()) {
            apply();
        }
        watermark.update();
        while (atOnce && watermark.isPending()) {
            apply();
            watermark.update();
        }
    }

    private void apply() {
        long watermarkMicros = watermark.apply();
        if (operators != null) {
            operators.advanceTo(watermarkMicros, atOnce);
        }
    }
}
