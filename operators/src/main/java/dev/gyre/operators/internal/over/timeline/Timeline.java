package dev.gyre.operators.internal.over.timeline;

import dev.gyre.checkpoint.internal.state.StateTable;
import dev.gyre.checkpoint.internal.state.TimerQueue;
import dev.gyre.operators.internal.codegen.Projection;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.SliceBuilder;
import dev.gyre.operators.internal.stateful.KeyedLookup;
import dev.gyre.operators.internal.stateful.OperatorContext;
import dev.gyre.operators.internal.stateful.RowKey;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The rows of each key in the order of their times, shared by all frames over that key. It is open on one key at a time,
 * and belongs to the partition's thread.
 *
 * <p>A key's newest rows lie in one record, its head, and most keys have no more. Older rows move into a {@link Tree} of
 * small records, so that neither a row nor a checkpoint copies more than a few of them, however many the key has. Such a
 * head is branched, and its trailer holds the tree's numbers and a memo for each {@link FrameAggregator}.
 */
public final class Timeline {
    /** About eight small rows. The processor fetches a longer head by itself, as it is read in order. */
    private static final int USUAL_HEAD_BYTES = 200;

    private final RowKey key;
    private final Projection columns;
    private final int[] oncePerTime;
    private final RowFormat format;
    private final StateTable heads;
    private final StateTable nodeTable;
    private final List<ValueBag> bags = new ArrayList<>();
    private final Node head;
    private final @Nullable ShortHead shortHead;
    private final Nodes nodes;
    private final Tree tree;
    private final Ranks ranks;
    private final FrameAggregator[] aggregators;
    private final TreeWriter writer;
    private final Reaper reaper;
    private final SliceBuilder trailer = new SliceBuilder(Integer.MAX_VALUE);
    private boolean exists;

    /** Takes a function that names an expression over the input in the same way for every version of the query. */
    public Timeline(
            List<Expression> partitionBy,
            List<FeatureGroup> groups,
            Function<Expression, String> describe,
            OperatorContext context) {
        Blueprint blueprint = Blueprint.of(groups, describe, context);
        key = RowKey.of(
                partitionBy.stream().map(value -> new RowKey.Part(value, true)).toList(), context);
        columns = context.compiler().projection(blueprint.columns()).create(context.rows());
        oncePerTime = blueprint.oncePerTimeColumns();
        format = new RowFormat(blueprint.generations().get(blueprint.number()).columns());
        heads = context.state().table(context.tableName("heads"));
        nodeTable = treeTable("nodes", context);
        head = new Node(heads.cursor(), format.stride());
        shortHead = format.stride() == Node.VARIES ? null : new ShortHead(head.cursor, format, blueprint.number());
        nodes = new Nodes(nodeTable, blueprint, format);
        tree = new Tree(nodes);
        ranks = new Ranks(head, tree, format);
        aggregators = new FrameAggregator[groups.size()];
        for (int i = 0; i < aggregators.length; i++) {
            Blueprint.Group group = blueprint.groups().get(i);
            aggregators[i] = FrameAggregator.of(i, group, distinctCounter(group, context), ranks, tree, context);
        }
        writer = new TreeWriter(tree, nodes, format, aggregators);
        TimerQueue trees = context.state().timers(context.tableName("trees")).withKeySuffix(Long.BYTES);
        reaper = new Reaper(heads, nodeTable, trees, bags);
        tree.clear();
    }

    private static StateTable treeTable(String name, OperatorContext context) {
        return context.state().table(context.tableName(name)).withKeySuffix(TreeKey.SUFFIX_BYTES);
    }

    private @Nullable DistinctCounter distinctCounter(Blueprint.Group group, OperatorContext context) {
        if (group.distinct() == null) {
            return null;
        }
        ValueBag bag = new ValueBag(treeTable("values " + group.identity(), context), nodes.key);
        bags.add(bag);
        return new DistinctCounter(group.distinct(), group.spec().fromFirstRow(), bag, ranks, context);
    }

    public KeyedLookup lookup(List<Expression> partitionBy) {
        return new KeyedLookup(partitionBy, () -> KeyedLookup.ifLarge(heads, head.cursor), USUAL_HEAD_BYTES);
    }

    public Ranks ranks() {
        return ranks;
    }

    public FrameAggregator aggregator(int group) {
        return aggregators[group];
    }

    /** Gives what is kept of an input row. */
    public Projection columns() {
        return columns;
    }

    /** Null unless all rows have one size. */
    public @Nullable ShortHead shortHead() {
        return shortHead;
    }

    /** Goes to the head of an input row's key, and tells whether it has one. */
    public boolean find(BinaryRow input) {
        key.read(input);
        exists = key.find(head.cursor);
        return exists;
    }

    /** Has the short head take the first row of the key that was not found, unless that has expired already. */
    public boolean tryBegin(long time, BinaryRow stored) {
        if (shortHead == null || time <= heads.horizon()) {
            return false;
        }
        key.findOrCreate(head.cursor, Node.HEADER_BYTES + format.stride());
        shortHead.begin(time, stored);
        return true;
    }

    /** Turns to the key that was last looked for. */
    public void open() {
        openNothing();
        if (exists) {
            nodes.readRows(head);
            if (head.branched()) {
                readTrailer();
            }
        }
    }

    /** Turns to a key that has no rows, and takes none. */
    public void openNothing() {
        nodes.clear(head);
        if (tree.headFrom > 0) {
            tree.clear();
        }
    }

    private void readTrailer() {
        nodes.enter(head.cursor);
        int at = head.offset(head.count());
        tree.read(head.buffer, at);
        at += Tree.BYTES;
        for (FrameAggregator aggregator : aggregators) {
            if (at < head.cursor.value().capacity()) {
                at = aggregator.readMemo(head.buffer, at);
            } else {
                aggregator.forget();
            }
        }
    }

    /** Saves a branched head with what it remembers. It ends every visit that changed the key. */
    private void writeTrailer() {
        tree.write(trailer.clear());
        for (FrameAggregator aggregator : aggregators) {
            aggregator.writeMemo(trailer);
        }
        head.saveWith(trailer);
    }

    /** Counts the rows of this time before a rank, and has the row that is to take that rank say whether there are any. */
    public int markTies(long rank, long time, BinaryRow stored) {
        int ties = ranks.ties(rank, time);
        for (int i = 0; ties != 0 && i < oncePerTime.length; i++) {
            int slot = stored.offset()
                    + BinaryRow.fixedBytes(stored.size())
                    - (stored.size() - oncePerTime[i]) * Long.BYTES;
            stored.buffer().putLong(slot, 0);
        }
        return ties;
    }

    /**
     * Adds a row at a rank, and frees some of the key's rows that no frame can reach any more. Nothing here can fail on
     * a row's values.
     */
    public void insert(long rank, long time, int ties, BinaryRow stored, Retention retention) {
        if (tree.headFrom > 0) {
            insertBranched(rank, time, ties, stored, retention);
            return;
        }
        if (!exists) {
            if (time <= heads.horizon()) {
                return;
            }
            key.findOrCreate(head.cursor, Node.HEADER_BYTES + format.bytes(stored));

            exists = true;
        }
        int index = (int) rank;
        if (!retention.countsAllRows()) {
            int spent =
                    Math.min(index, (int) Math.max(0, head.countUpTo(retention.expiredUpTo()) - retention.spareRows()));
            if (spent > 0) {
                head.remove(0, spent);
                index -= spent;
            }
        }
        addToHead(index, time, ties, stored);
        if (tree.headFrom > 0) {
            writeTrailer();
        } else {
            head.saveLoosely();
        }
    }

    private void insertBranched(long rank, long time, int ties, BinaryRow stored, Retention retention) {
        if (rank > tree.keptFrom || tree.keptFrom == 0) {
            place(rank, time, ties, stored);
        } else if (retention.countsAllRows()) {
            // Its own place is gone. Behind the oldest row that is kept, only the frames from the first row see it.
            place(rank + 1, ranks.time(rank), (int) ranks.size(), stored);
        }
        if (tree.freeingRank < ranks.size() && tree.freeingTime <= retention.expiredUpTo()) {
            freeOldestLeaf(retention);
        }
        writeTrailer();
    }

    private void place(long rank, long time, int ties, BinaryRow stored) {
        if (rank < ranks.size()) {
            for (FrameAggregator aggregator : aggregators) {
                aggregator.beforeInsert(rank, stored);
            }
        }
        if (rank > tree.headFrom) {
            addToHead((int) (rank - tree.headFrom), time, ties, stored);
        } else {
            writer.insert(rank, time, ties, stored);
        }
    }

    private void addToHead(int index, long time, int ties, BinaryRow stored) {
        head.insert(index, time, ties, stored, format);
        if (index == head.count() - 1) {
            head.cursor.expireAt(time);
        }
        int lastCut = head.count() - Cuts.LOOSE_ROWS;
        if (lastCut > 0 && (index < lastCut || Cuts.level(head, lastCut) > 0)) {
            seal();
        }
    }

    /** Moves every leaf that ends before the loose rows out of the head. */
    private void seal() {
        for (int index = 1; index <= head.count() - Cuts.LOOSE_ROWS; index++) {
            if (Cuts.level(head, index) > 0) {
                if (tree.headFrom == 0) {
                    branch();
                }
                writer.seal(head, index);
                index = 0;
                // So that dead trees go at least as fast as live ones grow.
                reaper.step();
            }
        }
    }

    private void branch() {
        head.markBranched();
        nodes.enter(head.cursor);
        writer.plant();
        reaper.watch(nodes.key, head.cursor.expiry());
        for (FrameAggregator aggregator : aggregators) {
            aggregator.forget();
        }
    }

    /** A leaf goes once more than the spare rows after it have expired too. */
    private void freeOldestLeaf(Retention retention) {
        if (tree.keptFrom == tree.headFrom) {
            return;
        }
        long leafTo = tree.keptFrom + tree.leafOf(tree.keptFrom, ranks.spare()).count();
        tree.freeingRank = leafTo + retention.spareRows();
        if (tree.freeingRank >= ranks.size()) {
            return;
        }
        tree.freeingTime = ranks.time(tree.freeingRank);
        if (tree.freeingTime <= retention.expiredUpTo()) {
            for (FrameAggregator aggregator : aggregators) {
                aggregator.beforeFreeing(leafTo);
            }
            tree.freeOldestLeaf(ranks.spare());
        }
    }

    /** Starts at a watermark, which may be lower than the one that last expired keys. */
    public void resumeAt(long watermark) {
        // Lowering copies the table. A horizon that a longer frame only makes too strict for late rows is left to catch
        // up.
        if (heads.horizon() >= watermark) {
            heads.lowerHorizon(Long.MIN_VALUE);
        }
    }

    /** Forgets every key whose newest row is at or before this time. */
    public void expireUpTo(long time) {
        heads.expireUpTo(time);
        reaper.step();
    }

    /** Forgets the open key, when it is the only one and no key expires. */
    public void clear() {
        if (tree.headFrom > 0) {
            nodeTable.clear();
            bags.forEach(bag -> bag.table().clear());
            reaper.forgetAll();
        }
        if (exists) {
            head.cursor.delete();
            exists = false;
        }
        openNothing();
    }

    /** A bounded step of freeing. Returns how much it did. */
    public int doWork() {
        return reaper.step() ? 1 : 0;
    }

    public long keys() {
        return heads.rows();
    }

    public long removedKeys() {
        return heads.removed();
    }

    public long bytes() {
        long bytes = heads.bytes() + nodeTable.bytes();
        for (int i = 0; i < bags.size(); i++) {
            bytes += bags.get(i).table().bytes();
        }
        return bytes;
    }
}
