package dev.gyre.io.internal.chronicle;

import dev.gyre.api.GyreException;
import dev.gyre.api.Row;
import dev.gyre.api.StructType;
import dev.gyre.checkpoint.internal.journal.Chronicles;
import dev.gyre.connector.BadRecordException;
import dev.gyre.connector.ConnectorContext;
import dev.gyre.connector.Source;
import dev.gyre.connector.Split;
import dev.gyre.connector.SplitReader;
import dev.gyre.io.internal.Contexts;
import dev.gyre.operators.internal.DataException;
import dev.gyre.operators.internal.Limit;
import dev.gyre.operators.internal.Settings;
import dev.gyre.operators.internal.row.RowView;
import dev.gyre.operators.internal.row.SliceBuilder;
import dev.gyre.operators.internal.text.ParseMode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;
import net.openhft.chronicle.bytes.Bytes;
import net.openhft.chronicle.queue.ExcerptTailer;
import net.openhft.chronicle.queue.RollCycles;
import net.openhft.chronicle.queue.impl.single.SingleChronicleQueue;
import net.openhft.chronicle.wire.DocumentContext;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;

/** A queue's documents as rows. One tailer runs ahead to find where each split ends, and another reads. */
final class ChronicleSource implements Source {
    private static final String KEY = "queue";
    private static final Pattern HOURLY_FILE = Pattern.compile("\\d{8}-\\d\\dF\\.cq4");
    private static final long NONE = Long.MIN_VALUE;

    /** The indexes of a split's first and last documents, and how many it has. */
    private record Range(long first, long last, long count) {
        static Range of(Split split) {
            String[] parts = split.extent().split(" ", -1);
            return new Range(Long.parseLong(parts[0]), Long.parseLong(parts[1]), Long.parseLong(parts[2]));
        }

        Split split() {
            return new Split(KEY, first + " " + last + " " + count);
        }
    }

    private final Path folder;
    private final long maxRecords;
    private final int maxRowBytes;
    private final WireDecoder decoder;
    private final RowView view;
    private final Stamp stamp = new Stamp();
    private final SliceBuilder copy;

    private @Nullable SingleChronicleQueue queue;
    private @Nullable ExcerptTailer scout;
    private @Nullable ExcerptTailer reader;
    private long lastFound = NONE;
    private long lastAllowed = Long.MAX_VALUE;

    ChronicleSource(Path folder, StructType schema, ConnectorContext context) {
        Settings settings = Contexts.settings(context);
        this.folder = folder;
        maxRecords = context.options().getPositive("maxRecordsPerTrigger", 1 << 20);
        maxRowBytes = settings.maxRowBytes();
        decoder = new WireDecoder(
                "",
                schema,
                context.options().getChoice("timestampUnit", WireDecoder.TimestampUnit.MICROSECONDS),
                settings);
        view = new RowView(schema);
        copy = new SliceBuilder(maxRowBytes);
    }

    @Override
    public String identity() {
        return "chronicle:" + folder;
    }

    @Override
    public void open() throws IOException {
        if (!Files.isDirectory(folder)) {
            throw new NoSuchFileException(folder.toString());
        }
    }

    /** Null until a writer has made the queue, since it is the writer that chooses how the queue rolls. */
    private @Nullable SingleChronicleQueue queue() throws IOException {
        List<Path> files = queue == null ? QueueRepair.files(folder) : List.of();
        if (!files.isEmpty()) {
            // Chronicle finds any roll cycle by itself, but warns unless it is the one that was asked for.
            boolean hourly =
                    HOURLY_FILE.matcher(files.get(0).getFileName().toString()).matches();
            queue = Chronicles.builder(folder)
                    .rollCycle(hourly ? RollCycles.FAST_HOURLY : RollCycles.DEFAULT)
                    .build();
        }
        return queue;
    }

    private static ExcerptTailer tailer(SingleChronicleQueue queue) {
        ExcerptTailer tailer = queue.createTailer();
        tailer.singleThreadedCheckDisabled(true);
        return tailer;
    }

    @Override
    public void skip(Split split) {
        lastFound = Math.max(lastFound, Range.of(split).last);
    }

    @Override
    public void limitToAvailable() throws IOException {
        SingleChronicleQueue opened = queue();
        lastAllowed = NONE;
        if (opened != null) {
            try (ExcerptTailer tailer = tailer(opened)) {
                // Walks the newest file, because after a power loss its index may reach past its end.
                lastAllowed = opened.rollCycle().toIndex(opened.lastCycle(), 0) - 1;
                for (long index = tailer.moveToCycle(opened.lastCycle()) ? pass(tailer) : NONE;
                        index != NONE;
                        index = pass(tailer)) {
                    lastAllowed = index;
                }
            }
        }
    }

    @Override
    public List<Split> discover() throws IOException {
        if (scout == null) {
            SingleChronicleQueue opened = queue();
            if (opened == null) {
                return List.of();
            }
            scout = tailer(opened);
            if (lastFound != NONE && !scout.moveToIndex(lastFound)) {
                scout.toStart();
            }
        }
        long first = NONE;
        long count = 0;
        while (count < maxRecords) {
            long index = pass(scout);
            if (index == NONE || index > lastAllowed) {
                break;
            }
            if (index > lastFound) {
                first = count++ == 0 ? index : first;
                lastFound = index;
            }
        }
        return count == 0 ? List.of() : List.of(new Range(first, lastFound, count).split());
    }

    /** Moves past a document and gives its index, or {@link #NONE} at the end. */
    private static long pass(ExcerptTailer tailer) {
        try (DocumentContext document = tailer.readingDocument()) {
            return document.isPresent() ? document.index() : NONE;
        }
    }

    @Override
    public SplitReader read(Split split) throws IOException {
        Range range = Range.of(split);
        SingleChronicleQueue opened = queue();
        if (opened == null) {
            throw lost(range);
        }
        if (reader == null) {
            reader = tailer(opened);
        }
        if (reader.index() != range.first && !reader.moveToIndex(range.first)) {
            throw lost(range);
        }
        return new Documents(reader, range);
    }

    private GyreException lost(Range range) {
        return new GyreException(
                "QUEUE_DATA_LOSS",
                "The queue %s no longer holds the documents 0x%x to 0x%x, which the query needs. Restore its files, or start with a new checkpoint."
                        .formatted(folder, range.first, range.last));
    }

    @Override
    public void close() {
        CloseHelper.closeAll(scout, reader, queue);
    }

    private final class Documents implements SplitReader {
        private final ExcerptTailer tailer;
        private final Range range;
        private long left;

        Documents(ExcerptTailer tailer, Range range) {
            this.tailer = tailer;
            this.range = range;
            left = range.count;
        }

        @Override
        public @Nullable Row next() {
            if (left == 0) {
                return null;
            }
            try (DocumentContext document = tailer.readingDocument()) {
                left--;
                if (!document.isPresent()
                        || document.index() > range.last
                        || (left == 0 && document.index() != range.last)) {
                    throw lost(range);
                }
                return decode(document);
            }
        }

        private Row decode(DocumentContext document) {
            Bytes<?> bytes = document.wire().bytes();
            copy.clear();
            if (bytes.readRemaining() > maxRowBytes) {
                throw bad(document, "ROW_TOO_LARGE", Limit.ROW_BYTES.exceeded("The document's length", maxRowBytes));
            }
            int length = (int) bytes.readRemaining();
            copy.extend(length);
            bytes.read(bytes.readPosition(), copy.buffer().byteArray(), 0, length);
            if (!stamp.isIntact(copy.slice())) {
                throw bad(
                        document,
                        "QUEUE_DAMAGED",
                        "The document fails its checksum. After a power loss, start the query that writes the queue first.");
            }
            bytes.readSkip(Stamp.isOn(copy.slice()) ? Stamp.BYTES : 0);
            try {
                return view.wrap(decoder.readDocument(document.wire()));
            } catch (DataException e) {
                throw bad(document, e.condition(), e.reason());
            } catch (RuntimeException notWire) {
                throw bad(document, ParseMode.MALFORMED, "The document is not named fields in binary wire: " + notWire);
            }
        }

        private BadRecordException bad(DocumentContext document, String condition, String reason) {
            String position = "%s index 0x%x".formatted(folder, document.index());
            return new BadRecordException(
                    condition, position + ": " + reason, position, copy.slice().toBytes());
        }

        @Override
        public void close() {}
    }
}
