package dev.gyre.connector.testkit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.gyre.api.Row;
import dev.gyre.api.RowBuilder;
import dev.gyre.api.StructType;
import dev.gyre.connector.HeldOutput;
import dev.gyre.connector.OutputNumber;
import dev.gyre.connector.Sink;
import dev.gyre.connector.SinkContext;
import dev.gyre.connector.Source;
import dev.gyre.connector.Split;
import dev.gyre.connector.SplitReader;
import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** The kit must pass what is right, and catch each usual mistake. */
class ContractsTest {
    private static final StructType SCHEMA = StructType.fromDDL("id INT");

    private enum SinkFault {
        NONE,
        SHOWS_ROWS_WHEN_STAGED,
        FORGETS_TO_PUBLISH_ON_OPEN,
        PUBLISHES_TWICE,
        IGNORES_THE_CHECKPOINT_ID
    }

    private enum SourceFault {
        NONE,
        IGNORES_SKIP,
        IGNORES_THE_LIMIT,
        REPEATS_SPLITS
    }

    private static Row row(int id) {
        return new RowBuilder(SCHEMA).setInt(0, id).build();
    }

    @ParameterizedTest
    @EnumSource
    void onlyASoundSinkPasses(SinkFault fault) {
        Throwable verdict = catchThrowable(() -> SinkContract.verify(() -> new Table(fault), ContractsTest::row));

        assertThat(verdict == null ? null : verdict.getClass())
                .isEqualTo(fault == SinkFault.NONE ? null : AssertionError.class);
    }

    @ParameterizedTest
    @EnumSource
    void onlyASoundSourcePasses(SourceFault fault) {
        Throwable verdict = catchThrowable(() -> SourceContract.verify(new Log(fault), ContractsTest::row));

        assertThat(verdict == null ? null : verdict.getClass())
                .isEqualTo(fault == SourceFault.NONE ? null : AssertionError.class);
    }

    /** Keeps its staged rows in the checkpoint, as a sink to a database would. */
    private static final class Table implements SinkContract.Destination {
        private final SinkFault fault;
        private final List<Row> visible = new ArrayList<>();
        private final Map<String, Long> published = new HashMap<>();

        Table(SinkFault fault) {
            this.fault = fault;
        }

        @Override
        public List<Row> visibleRows() {
            return List.copyOf(visible);
        }

        @Override
        public Sink newSink() {
            return new Sink() {
                private final ByteArrayOutputStream ids = new ByteArrayOutputStream();
                private String owner;

                @Override
                public String destination() {
                    return "table";
                }

                @Override
                public Guarantee guarantee() {
                    return Guarantee.EXACTLY_ONCE_AT_COMMIT;
                }

                @Override
                public HeldOutput open(SinkContext context) {
                    owner = fault == SinkFault.IGNORES_THE_CHECKPOINT_ID ? "" : context.checkpointId();
                    if (fault != SinkFault.FORGETS_TO_PUBLISH_ON_OPEN) {
                        publish(context.committedEpoch(), context.staged());
                    }
                    return HeldOutput.NOTHING;
                }

                @Override
                public void write(Row row, OutputNumber number) {
                    ids.write(row.getInt(0));
                }

                @Override
                public byte[] stage(long epoch) {
                    byte[] staged = ids.toByteArray();
                    ids.reset();
                    if (fault == SinkFault.SHOWS_ROWS_WHEN_STAGED) {
                        publish(epoch, staged);
                    }
                    return staged;
                }

                @Override
                public void publish(long epoch, byte[] staged) {
                    if (epoch > published.getOrDefault(owner, 0L) || fault == SinkFault.PUBLISHES_TWICE) {
                        IntStream.range(0, staged.length).forEach(i -> visible.add(row(staged[i])));
                        published.put(owner, epoch);
                    }
                }
            };
        }
    }

    /** Has a split for each row. */
    private static final class Log implements SourceContract.Feed {
        private final SourceFault fault;
        private final List<Row> rows = new ArrayList<>();

        Log(SourceFault fault) {
            this.fault = fault;
        }

        @Override
        public void add(List<Row> more) {
            rows.addAll(more);
        }

        @Override
        public Source newSource() {
            return new Source() {
                private int next;
                private int limit = Integer.MAX_VALUE;

                @Override
                public String identity() {
                    return "log";
                }

                @Override
                public void skip(Split split) {
                    next = fault == SourceFault.IGNORES_SKIP ? 0 : Integer.parseInt(split.extent()) + 1;
                }

                @Override
                public void limitToAvailable() {
                    limit = fault == SourceFault.IGNORES_THE_LIMIT ? limit : rows.size();
                }

                @Override
                public List<Split> discover() {
                    if (next >= Math.min(limit, rows.size())) {
                        return List.of();
                    }
                    return List.of(
                            new Split("log", Integer.toString(fault == SourceFault.REPEATS_SPLITS ? next : next++)));
                }

                @Override
                public SplitReader read(Split split) {
                    Iterator<Row> one =
                            List.of(rows.get(Integer.parseInt(split.extent()))).iterator();
                    return new SplitReader() {
                        @Override
                        public Row next() {
                            return one.hasNext() ? one.next() : null;
                        }

                        @Override
                        public void close() {}
                    };
                }
            };
        }
    }
}
