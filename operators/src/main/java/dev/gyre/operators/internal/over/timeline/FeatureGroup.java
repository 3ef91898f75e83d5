package dev.gyre.operators.internal.over.timeline;

import dev.gyre.operators.internal.stateful.TimeColumn;
import java.util.List;

/**
 * Features that share a frame, and so a pass over its rows. One that counts distinct values is alone in its group.
 *
 * @param fromFirstRow whether the frame starts with the partition
 * @param mostRows a bound on the rows in the frame
 * @param mostMicros a bound on the time from its first row to its last
 */
public record FeatureGroup(List<Feature> features, boolean fromFirstRow, long mostRows, long mostMicros) {
    public FeatureGroup {
        features = List.copyOf(features);
    }

    /** Whether a run of rows could lie inside the frame. One that cannot needs no summary. */
    public boolean canHold(long rows, long firstTime, long lastTime) {
        return rows <= mostRows && (mostMicros == Long.MAX_VALUE || lastTime <= TimeColumn.plus(firstTime, mostMicros));
    }
}
