package dev.gyre.engine.internal.dataflow.parallel;

import dev.gyre.api.StructType;
import dev.gyre.operators.internal.DataException;
import dev.gyre.operators.internal.RejectedRows;
import dev.gyre.operators.internal.RowContext;
import dev.gyre.operators.internal.row.BinaryRow;
import java.util.IdentityHashMap;
import org.agrona.LangUtil;
import org.agrona.concurrent.UnsafeBuffer;

/**
 * Puts on a tape what operators report besides their rows, so that it takes effect in its place among them: rejected and
 * late rows, and the failure of the query.
 */
final class Notices implements RejectedRows {
    private static final int LATE = -1;
    private static final int DROPPED_LATE = -2;
    private static final int REJECTED = -3;
    private static final int FAILED = -4;

    /** Ends the messages of one step or request. The kinds from 0 up belong to a tape's user. */
    static final int END = -5;

    private final Destination destination;

    /** Where notices go. */
    interface Destination {
        /** Adds a message in the present place of the order, and gives its tape. */
        Tape add(int kind, BinaryRow row);
    }

    private record Rejection(StructType schema, DataException error) {}

    private final BinaryRow noRow = new BinaryRow(0).wrap(new UnsafeBuffer(new byte[0]), 0, 0);

    Notices(Destination destination) {
        this.destination = destination;
    }

    @Override
    public void onError(StructType schema, BinaryRow row, DataException error) {
        destination.add(REJECTED, row).attach(new Rejection(schema, error));
    }

    @Override
    public void onDroppedLate(StructType schema, BinaryRow row) {
        destination.add(DROPPED_LATE, row).attach(schema);
    }

    void onLate() {
        destination.add(LATE, noRow);
    }

    void onFailure(Throwable failure) {
        destination.add(FAILED, noRow).attach(failure);
    }

    /** Makes the notices of a tape happen again, in a context that comes later in the rows' way. */
    static final class Reader {
        private final RowContext context;
        private final IdentityHashMap<StructType, BinaryRow> views = new IdentityHashMap<>();

        Reader(RowContext context) {
            this.context = context;
        }

        void replay(Tape tape) {
            switch (tape.kind()) {
                case LATE -> context.markLate();
                case DROPPED_LATE -> {
                    StructType schema = tape.takeAttachment(StructType.class);
                    context.rejected().onDroppedLate(schema, tape.row(viewOf(schema)));
                }
                case REJECTED -> {
                    Rejection rejection = tape.takeAttachment(Rejection.class);
                    context.rejected().onError(rejection.schema, tape.row(viewOf(rejection.schema)), rejection.error);
                }
                case FAILED -> LangUtil.rethrowUnchecked(tape.takeAttachment(Throwable.class));
                default -> throw new IllegalStateException("No notice has the kind " + tape.kind());
            }
        }

        private BinaryRow viewOf(StructType schema) {
            return views.computeIfAbsent(schema, each -> new BinaryRow(each.size()));
        }
    }
}
