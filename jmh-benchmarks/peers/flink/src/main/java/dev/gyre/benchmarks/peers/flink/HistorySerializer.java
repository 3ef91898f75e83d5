package dev.gyre.benchmarks.peers.flink;

import dev.gyre.benchmarks.harness.CardHistory;
import java.io.IOException;
import org.apache.flink.api.common.typeutils.SimpleTypeSerializerSnapshot;
import org.apache.flink.api.common.typeutils.TypeSerializerSnapshot;
import org.apache.flink.api.common.typeutils.base.TypeSerializerSingleton;
import org.apache.flink.core.memory.DataInputView;
import org.apache.flink.core.memory.DataOutputView;

/** Keeps reflection out of Flink's checkpoints and copy-on-write. */
public final class HistorySerializer extends TypeSerializerSingleton<CardHistory> {
    @Override
    public boolean isImmutableType() {
        return false;
    }

    @Override
    public CardHistory createInstance() {
        return new CardHistory();
    }

    @Override
    public CardHistory copy(CardHistory from) {
        CardHistory copy = new CardHistory();
        for (int i = 0; i < from.size; i++) {
            copy.add(from.times[i], from.amounts[i]);
        }
        return copy;
    }

    @Override
    public CardHistory copy(CardHistory from, CardHistory reuse) {
        return copy(from);
    }

    @Override
    public int getLength() {
        return -1;
    }

    @Override
    public void serialize(CardHistory history, DataOutputView out) throws IOException {
        out.write(history.toBytes());
    }

    @Override
    public CardHistory deserialize(DataInputView in) throws IOException {
        return CardHistory.read(in);
    }

    @Override
    public CardHistory deserialize(CardHistory reuse, DataInputView in) throws IOException {
        return deserialize(in);
    }

    @Override
    public void copy(DataInputView in, DataOutputView out) throws IOException {
        serialize(deserialize(in), out);
    }

    @Override
    public TypeSerializerSnapshot<CardHistory> snapshotConfiguration() {
        return new Snapshot();
    }

    public static final class Snapshot extends SimpleTypeSerializerSnapshot<CardHistory> {
        public Snapshot() {
            super(HistorySerializer::new);
        }
    }
}
