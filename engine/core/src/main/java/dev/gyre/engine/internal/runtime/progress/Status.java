package dev.gyre.engine.internal.runtime.progress;

import dev.gyre.StreamingQueryStatus;
import java.util.List;

/** The components are the JSON's fields. */
public record Status(String message, boolean isDataAvailable, boolean isTriggerActive, List<String> retrying)
        implements StreamingQueryStatus {
    @Override
    public String json() {
        return Json.of(this, false);
    }

    @Override
    public String prettyJson() {
        return Json.of(this, true);
    }

    @Override
    public String toString() {
        return prettyJson();
    }
}
