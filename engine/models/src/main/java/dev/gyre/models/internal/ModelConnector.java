package dev.gyre.models.internal;

import dev.gyre.api.Row;
import dev.gyre.api.StructType;
import dev.gyre.connector.Connector;
import dev.gyre.connector.ConnectorContext;
import dev.gyre.connector.Source;
import dev.gyre.connector.Split;
import dev.gyre.connector.SplitReader;
import dev.gyre.engine.internal.dataflow.RelationReader;
import dev.gyre.engine.internal.plan.ConnectorRelation;
import dev.gyre.models.internal.format.Model;
import dev.gyre.models.internal.format.ModelFormats;
import dev.gyre.models.internal.origin.Origin;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.RowView;
import dev.gyre.operators.internal.row.RowWriter;
import dev.gyre.operators.internal.row.Slice;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Shows a model as a table of one row, its version and its file, which is all that a query needs in order to keep it in
 * the checkpoint and to swap it. Each function has its own. Any thread may use it.
 */
final class ModelConnector implements Connector {
    private static final StructType SCHEMA = StructType.fromDDL("version STRING, file BINARY");

    private final Origin origin;
    private final ConnectorRelation relation;

    // The last of each, so that a version is fetched and parsed once however many calls and queries use it.
    private volatile @Nullable Fetched fetched;
    private volatile @Nullable Parsed parsed;

    private record Fetched(String fingerprint, BinaryRow row) {}

    private record Parsed(BinaryRow row, LoadedModel model) {}

    ModelConnector(Origin origin, ConnectorContext context) {
        this.origin = origin;
        relation = new ConnectorRelation(this, SCHEMA, context);
    }

    ConnectorRelation relation() {
        return relation;
    }

    /** The model that a reader has: the origin's, or a checkpoint's copy. */
    LoadedModel load(RelationReader reader) {
        List<LoadedModel> models = new ArrayList<>();
        reader.read(relation, row -> models.add(parse(row)));
        return models.get(0);
    }

    private LoadedModel parse(BinaryRow row) {
        Parsed last = parsed;
        if (last == null || !last.row.bytes(new Slice()).sameBytes(row.bytes(new Slice()))) {
            Model model = ModelFormats.read(row.getSlice(1, new Slice()).toBytes());
            last = new Parsed(
                    row.copy(),
                    new LoadedModel(model, row.getSlice(0, new Slice()).toString()));
            parsed = last;
        }
        return last.model;
    }

    private BinaryRow fetch(Origin.Version version) throws IOException {
        Fetched last = fetched;
        if (last == null || !last.fingerprint.equals(version.fingerprint())) {
            RowWriter writer = new RowWriter(SCHEMA.size(), Integer.MAX_VALUE).reset();
            writer.setSlice(0, Slice.of(version.label()));
            writer.setSlice(1, Slice.of(version.file().get()));
            last = new Fetched(version.fingerprint(), writer.row().copy());
            fetched = last;
        }
        // What cannot be scored is refused here, before a checkpoint copies it.
        parse(last.row);
        return last.row;
    }

    @Override
    public String format() {
        return "model";
    }

    @Override
    public Source source(StructType schema, ConnectorContext context) {
        return new ModelSource();
    }

    private final class ModelSource implements Source {
        private Origin.@Nullable Version found;

        @Override
        public String identity() {
            return "model " + origin.identity();
        }

        @Override
        public void skip(Split split) {}

        @Override
        public void limitToAvailable() {}

        @Override
        public List<Split> discover() throws IOException {
            if (found != null) {
                return List.of();
            }
            found = origin.current();
            return List.of(new Split(identity(), found.fingerprint()));
        }

        @Override
        public SplitReader read(Split split) throws IOException {
            Deque<Row> rows = new ArrayDeque<>(List.of(new RowView(SCHEMA, fetch(Objects.requireNonNull(found)))));
            return new SplitReader() {
                @Override
                public @Nullable Row next() {
                    return rows.poll();
                }

                @Override
                public void close() {}
            };
        }
    }
}
