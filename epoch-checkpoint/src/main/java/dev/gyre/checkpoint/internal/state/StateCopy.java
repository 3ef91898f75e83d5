package dev.gyre.checkpoint.internal.state;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntUnaryOperator;
import java.util.stream.Stream;
import org.agrona.concurrent.UnsafeBuffer;
import org.jspecify.annotations.Nullable;

/** Copies tables and queues to other stores, each record to the store that owns its key group. Records keep their order. */
final class StateCopy {
    /** Stands for a key group that none of the targets owns. */
    static final int NO_TARGET = -1;

    private final StateStore source;
    private final List<StateStore> targets;

    /** For each keyspace to copy, its counterpart in each target, or null where a shared table is there already. */
    private final Map<Keyspace, @Nullable Keyspace[]> counterparts = new HashMap<>();

    private final KeyGroups groups = new KeyGroups();
    private final KeyCopy keys = new KeyCopy();

    StateCopy(StateStore source, List<String> names, List<StateStore> targets) {
        this.source = source;
        this.targets = targets;
        for (String name : names) {
            for (int target = 0; target < targets.size(); target++) {
                declare(requireNonNull(source.find(name)), target);
            }
        }
    }

    private void declare(NamedState state, int target) {
        NamedState copy = targets.get(target).catalog.open(state.name(), state.getClass());
        copy.keySuffixBytes = state.keySuffixBytes;
        copy.expiry.horizon(Math.max(copy.expiry.horizon(), state.expiry.horizon()));
        if (state.keySuffixBytes != NamedState.SHARED || copy.rows() == 0) {
            counterpartsOf(state.keyspace())[target] = copy.keyspace();
        }
        state.segments()
                .forEach((time, segment) -> counterpartsOf(segment)[target] = ((SegmentedTable) copy).open(time));
    }

    private @Nullable Keyspace[] counterpartsOf(Keyspace keyspace) {
        return counterparts.computeIfAbsent(keyspace, _ignored -> new Keyspace[targets.size()]);
    }

    void copy(IntUnaryOperator targetOfGroup) {
        Housekeeper.forEachLive(source, (keyspace, record) -> {
            @Nullable Keyspace[] copies = counterparts.get(keyspace);
            if (copies == null) {
                return;
            }
            if (keyspace.owner.keySuffixBytes == NamedState.SHARED) {
                Stream.of(copies).filter(Objects::nonNull).forEach(copy -> copy.adopt(record));
                return;
            }
            int target = targetOfGroup.applyAsInt(groupOf(record, keyspace.owner.keySuffixBytes));
            if (target != NO_TARGET) {
                requireNonNull(copies[target]).adopt(record);
            }
        });
        for (StateStore target : targets) {
            target.continueAfter(source.nextNumber() * KeyGroups.COUNT);
            target.housekeeper.forgive();
        }
    }

    private int groupOf(long record, int keySuffixBytes) {
        if (keySuffixBytes == NamedState.GROUP_IN_KEY) {
            return (int) keys.of(record, 0).getLong(0) & (KeyGroups.COUNT - 1);
        }
        UnsafeBuffer key = keys.of(record, keySuffixBytes);
        return groups.groupOf(key, 0, key.capacity());
    }
}
