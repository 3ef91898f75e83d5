package dev.gyre.io.internal.file;

import dev.gyre.api.GyreException;
import dev.gyre.api.StructType;
import dev.gyre.connector.BadRecordException;
import dev.gyre.connector.ConnectorContext;
import dev.gyre.connector.Options;
import dev.gyre.connector.Source;
import dev.gyre.connector.Split;
import dev.gyre.connector.SplitReader;
import dev.gyre.io.internal.Contexts;
import dev.gyre.operators.internal.Settings;
import dev.gyre.operators.internal.text.UnreadFields;
import dev.gyre.storage.Storage;
import java.io.EOFException;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.agrona.CloseHelper;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Files as splits: each file once, and once more for the records that are appended to it. */
final class FileSource implements Source {
    static final List<String> OPTIONS = List.of(
            "maxFilesPerTrigger",
            "maxBytesPerTrigger",
            "fileOrder",
            "latestFirst",
            "settleTime",
            "onChangedFile",
            "ignoreMissingFiles");

    private static final Logger LOG = LoggerFactory.getLogger(FileSource.class);

    private enum FileOrder {
        NAME,
        TIME
    }

    private enum OnChangedFile {
        WARN,
        FAIL,
        REREAD
    }

    /** How the source comes by files to consider. */
    interface Finder {
        /** Gives at least the files that are new or changed since the last call, and the unsettled ones that still exist. */
        List<Storage.Entry> look(Set<String> unsettled) throws IOException;

        /** The last look of a source that is limited to what exists now. */
        default List<Storage.Entry> available(FileListing listing) throws IOException {
            return listing.list();
        }
    }

    private final String format;
    private final StructType wholeSchema;

    /** The columns that files and their folders give. */
    private final StructType schema;

    private final Settings settings;
    private final boolean streaming;
    private final FileListing listing;
    private final Finder finder;
    private final Settling settling;
    private final Comparator<Storage.Entry> order;
    private final long maxFiles;
    private final long maxBytes;
    private final OnChangedFile onChangedFile;
    private final boolean ignoreMissingFiles;
    private final Function<StructType, FileDecoder> newDecoder;
    private final Map<StructType, FileDecoder> decoders = new HashMap<>();

    private final Map<String, FileExtent> taken = new HashMap<>();
    private final Map<String, Storage.Entry> reported = new HashMap<>();
    private final Deque<Split> found = new ArrayDeque<>();

    /** The splits that have been discovered, until they are read. */
    private final Set<Split> given = new HashSet<>();

    private volatile long waitingFiles;
    private UnreadFields unread = UnreadFields.NONE;

    /** The one listing that is left to take from, once the source is limited to what was available. */
    private @Nullable List<Storage.Entry> available;

    FileSource(
            String format,
            StructType schema,
            ConnectorContext context,
            FileListing listing,
            Finder finder,
            Function<StructType, FileDecoder> newDecoder) {
        Options options = context.options();
        this.format = format;
        wholeSchema = schema;
        this.schema = FileMetadata.without(schema);
        this.newDecoder = newDecoder;
        settings = Contexts.settings(context);
        streaming = context.streaming();
        this.listing = listing;
        this.finder = finder;
        settling = new Settling(listing.storage(), listing.location(), options);
        order = order(options);
        maxFiles = options.getPositive("maxFilesPerTrigger", Long.MAX_VALUE);
        maxBytes = options.getBytes("maxBytesPerTrigger", Long.MAX_VALUE);
        onChangedFile = options.getChoice("onChangedFile", OnChangedFile.WARN);
        ignoreMissingFiles = options.getBoolean("ignoreMissingFiles", false);
        decoders.put(this.schema, newDecoder.apply(this.schema));
    }

    private static Comparator<Storage.Entry> order(Options options) {
        boolean latestFirst = options.getBoolean("latestFirst", false);
        Comparator<Storage.Entry> byName = Comparator.comparing(Storage.Entry::location);
        Comparator<Storage.Entry> order = switch (options.getChoice(
                "fileOrder", latestFirst ? FileOrder.TIME : FileOrder.NAME)) {
            case NAME -> byName;
            case TIME -> Comparator.comparingLong(Storage.Entry::modifiedMillis).thenComparing(byName);
        };
        return latestFirst ? order.reversed() : order;
    }

    @Override
    public String identity() {
        return format + ":" + listing.location();
    }

    @Override
    public void open() throws IOException {
        if (streaming) {
            listing.requireWatchable();
        } else {
            listing.requireMatch();
        }
    }

    @Override
    public @Nullable String trouble() {
        return listing.storage().trouble(listing.location());
    }

    @Override
    public void skip(Split split) {
        taken.merge(split.key(), FileExtent.of(split), (one, other) -> one.toBytes() > other.toBytes() ? one : other);
    }

    @Override
    public void limitToAvailable() throws IOException {
        available = finder.available(listing);
    }

    @Override
    public List<Split> discover() throws IOException {
        if (found.isEmpty()) {
            look();
        }
        List<Split> splits = new ArrayList<>();
        long bytes = 0;
        while (!found.isEmpty() && splits.size() < maxFiles) {
            bytes += FileExtent.of(found.element()).sizeBytes();
            if (bytes > maxBytes && !splits.isEmpty()) {
                break;
            }
            splits.add(found.remove());
        }
        given.addAll(splits);
        waitingFiles = (long) found.size() + given.size();
        return splits;
    }

    /** The files that it holds back as unfinished, or null unless it has given out all else of its last look. */
    @Nullable
    Set<String> heldBack() {
        return found.isEmpty() && !Thread.currentThread().isInterrupted() ? settling.unsettled() : null;
    }

    /** Takes the files that exist now as read, and gives the splits that say so. */
    List<Split> passOverExisting() throws IOException {
        for (Storage.Entry entry : listing.list()) {
            take(entry, 0);
        }
        List<Split> existing = List.copyOf(found);
        found.clear();
        return existing;
    }

    private void look() throws IOException {
        List<Storage.Entry> entries = available == null ? finder.look(settling.unsettled()) : available;
        if (available != null) {
            available = List.of();
        }
        for (Storage.Entry entry :
                entries.stream().filter(this::isNews).sorted(order).toList()) {
            if (Thread.currentThread().isInterrupted()) {
                return;
            }
            try {
                consider(entry);
            } catch (NoSuchFileException | EOFException gone) {
                if (!streaming && !ignoreMissingFiles) {
                    throw gone;
                }
                settling.forget(entry.location());
            }
        }
    }

    private boolean isNews(Storage.Entry entry) {
        FileExtent before = taken.get(entry.location());
        return before == null
                ? entry.sizeBytes() > 0
                : !before.describes(entry) && !entry.equals(reported.get(entry.location()));
    }

    private void consider(Storage.Entry entry) throws IOException {
        DataFile file = listing.file(entry);
        FileDecoder decoder = decoder(listing.partitionValues(entry));
        FileExtent before = taken.get(entry.location());
        if (before == null || onChangedFile == OnChangedFile.REREAD) {
            if (!streaming || settling.isSettled(entry, decoder, false)) {
                take(entry, 0);
            }
        } else if (!before.isPrefixOf(file)) {
            report(entry, "was written again after it was read");
        } else if (file.sizeBytes() == before.toBytes()) {
            if (!file.fingerprintCoversAll()) {
                report(entry, "was modified after it was read");
            }
            reported.put(entry.location(), entry);
        } else if (settling.isSettled(entry, decoder, true)) {
            if (decoder.ending(file.prefix(before.toBytes())) == Ending.WHOLE) {
                LOG.warn("{} has grown since it was read. Its new records are read now.", entry.location());
                take(entry, before.toBytes());
            } else {
                report(entry, "has grown since it was read, and its last record may have been read unfinished");
            }
        }
    }

    private void take(Storage.Entry entry, long fromBytes) throws IOException {
        FileExtent extent = new FileExtent(
                fromBytes,
                entry.sizeBytes(),
                entry.modifiedMillis(),
                listing.file(entry).fingerprint());
        taken.put(entry.location(), extent);
        found.add(extent.split(entry.location()));
    }

    private void report(Storage.Entry entry, String change) {
        String reason = ("%s %s. It is not read again. Give new data a new name, and write a file under a hidden name"
                        + " until it is finished.")
                .formatted(entry.location(), change);
        if (onChangedFile == OnChangedFile.FAIL) {
            throw new GyreException("FILE_CHANGED", reason + " To go on, set onChangedFile to warn.");
        }
        LOG.warn("{}", reason);
        reported.put(entry.location(), entry);
    }

    @Override
    public Map<String, Long> lag() {
        return Map.of("files", waitingFiles);
    }

    @Override
    public boolean ignoreColumns(Set<String> names) {
        unread = new UnreadFields(names);
        return !names.isEmpty() && decoder(Map.of()).skip(unread);
    }

    @Override
    public SplitReader read(Split split) throws IOException {
        given.remove(split);
        waitingFiles = (long) found.size() + given.size();
        FileExtent extent = FileExtent.of(split);
        Storage.Entry entry = listing.storage().stat(split.key());
        if (entry == null) {
            return missing(split);
        }
        DataFile file = listing.file(entry).prefix(extent.toBytes());
        if (differs(entry, extent)) {
            file = corrected(entry, extent);
        }
        Map<String, @Nullable String> values = listing.partitionValues(entry);
        FileDecoder decoder = decoder(values);
        decoder.skip(unread);
        long earlier = 0;
        if (extent.fromBytes() > 0) {
            try (SplitReader prefix = decoder.read(file.prefix(extent.fromBytes()))) {
                earlier = pass(prefix, Long.MAX_VALUE);
            }
        }
        SplitReader reader =
                values.isEmpty() ? decoder.read(file) : PartitionedReader.open(file, decoder, schema, values, settings);
        try {
            pass(reader, earlier);
            Storage.Entry asListed =
                    new Storage.Entry(entry.location(), false, extent.toBytes(), extent.modifiedMillis());
            return FileMetadata.addTo(reader, wholeSchema, asListed, settings.maxRowBytes());
        } catch (IOException | RuntimeException e) {
            CloseHelper.quietClose(reader);
            throw e;
        }
    }

    @Override
    public boolean hasChanged(Split split) throws IOException {
        Storage.Entry entry = listing.storage().stat(split.key());
        return entry == null || differs(entry, FileExtent.of(split));
    }

    private boolean differs(Storage.Entry entry, FileExtent extent) throws IOException {
        return !extent.describes(entry) && !extent.isPrefixOf(listing.file(entry));
    }

    /** The usual cure for a bad value is to correct its file and start again, so that must work. */
    private DataFile corrected(Storage.Entry entry, FileExtent extent) throws IOException {
        DataFile file = listing.file(entry);
        if (onChangedFile == OnChangedFile.FAIL || extent.fromBytes() > 0) {
            throw file.changed();
        }
        LOG.warn("{} changed before the query had finished with it. It is read as it is now.", entry.location());
        taken.put(entry.location(), new FileExtent(0, entry.sizeBytes(), entry.modifiedMillis(), file.fingerprint()));
        return file;
    }

    private SplitReader missing(Split split) {
        if (!ignoreMissingFiles) {
            throw new GyreException(
                    "FAILED_READ_FILE.FILE_NOT_EXIST",
                    "%s was removed before the query had finished with it. Put it back, or set ignoreMissingFiles to true."
                            .formatted(split.key()));
        }
        LOG.warn("{} was removed before it could be read.", split.key());
        return SplitReader.EMPTY;
    }

    /** Reads past some records, good or bad, and tells how many there were. */
    private static long pass(SplitReader reader, long most) throws IOException {
        long count = 0;
        while (count < most && passOne(reader)) {
            count++;
        }
        return count;
    }

    private static boolean passOne(SplitReader reader) throws IOException {
        try {
            return reader.next() != null;
        } catch (BadRecordException handledWhenFirstRead) {
            return true;
        }
    }

    private FileDecoder decoder(Map<String, @Nullable String> partitionValues) {
        return decoders.computeIfAbsent(Partitions.without(schema, partitionValues.keySet()), newDecoder);
    }
}
