package dev.gyre.engine.internal.runtime.recovery;

import static java.util.Objects.requireNonNull;

import dev.gyre.checkpoint.internal.epoch.EpochWriter;
import dev.gyre.checkpoint.internal.epoch.Manifest;
import dev.gyre.engine.internal.runtime.stage.Bookmark;
import java.util.List;

/** The engine's sections of an epoch's manifest. */
@SuppressWarnings("ArrayRecordComponent")
public record StoredEpoch(Bookmark bookmark, List<SinkRecord> sinks, byte[] stateDescription) {
    private static final String BOOKMARK = "bookmark";
    private static final String SINKS = "sinks";
    private static final String OPERATORS = "operators";

    static StoredEpoch of(Manifest manifest) {
        return new StoredEpoch(
                Bookmark.of(requireNonNull(manifest.section(BOOKMARK))),
                SinkRecord.listOf(requireNonNull(manifest.section(SINKS))),
                requireNonNull(manifest.section(OPERATORS)));
    }

    void writeTo(EpochWriter epoch) {
        epoch.section(BOOKMARK, bookmark.toBytes());
        epoch.section(SINKS, SinkRecord.toBytes(sinks));
        epoch.section(OPERATORS, stateDescription);
    }
}
