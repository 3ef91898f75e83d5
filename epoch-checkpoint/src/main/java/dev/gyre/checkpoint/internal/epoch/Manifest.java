package dev.gyre.checkpoint.internal.epoch;

import java.io.DataInputStream;
import java.io.IOException;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that one committed epoch consists of.
 *
 * <pre>
 *  | checkpoint id (16) | epoch (8)
 *  | count (4) | the log of a partition ...
 *  | count (4) | a section: name, length (4), bytes ...
 *  | count (4) | an attachment, as a stored file ...
 * </pre>
 */
public final class Manifest {
    private final UUID checkpointId;
    private final long epoch;
    private final List<StoredLog> logs;
    private final NavigableMap<String, byte[]> sections;
    private final List<StoredFile> attachments;

    Manifest(
            UUID checkpointId,
            long epoch,
            List<StoredLog> logs,
            Map<String, byte[]> sections,
            Collection<StoredFile> attachments) {
        this.checkpointId = checkpointId;
        this.epoch = epoch;
        this.logs = List.copyOf(logs);
        this.sections = new TreeMap<>(sections);
        this.attachments = List.copyOf(attachments);
    }

    static Manifest read(Folder folder, StoredFile file) {
        return Envelope.open(folder, file.name(), folder.readAll(file), Manifest::decode);
    }

    public long epoch() {
        return epoch;
    }

    /** How many stores the state was split into. */
    public int partitions() {
        return logs.size();
    }

    /** In order. */
    public List<String> sectionNames() {
        return List.copyOf(sections.keySet());
    }

    /** The bytes that were given under this name, or null. */
    public byte @Nullable [] section(String name) {
        byte[] content = sections.get(name);
        return content == null ? null : content.clone();
    }

    public List<StoredFile> attachments() {
        return attachments;
    }

    /** The state's files and the attachments. */
    public List<StoredFile> files() {
        Stream<StoredFile> state =
                logs.stream().flatMap(log -> log.parts().stream()).map(StoredLog.Part::file);
        return Stream.concat(state, attachments.stream()).toList();
    }

    List<StoredLog> logs() {
        return logs;
    }

    byte[] seal() {
        return Envelope.seal(out -> {
            out.writeLong(checkpointId.getMostSignificantBits());
            out.writeLong(checkpointId.getLeastSignificantBits());
            out.writeLong(epoch);
            Envelope.writeList(out, logs, StoredLog::writeTo);
            Envelope.writeList(out, sections.entrySet(), (section, to) -> {
                to.writeUTF(section.getKey());
                to.writeInt(section.getValue().length);
                to.write(section.getValue());
            });
            Envelope.writeList(out, attachments, StoredFile::writeTo);
        });
    }

    private static Manifest decode(DataInputStream in) throws IOException {
        UUID checkpointId = new UUID(in.readLong(), in.readLong());
        long epoch = in.readLong();
        List<StoredLog> logs = Envelope.readList(in, StoredLog::readFrom);
        Map<String, byte[]> sections = new HashMap<>();
        for (int left = in.readInt(); left > 0; left--) {
            sections.put(in.readUTF(), in.readNBytes(in.readInt()));
        }
        return new Manifest(checkpointId, epoch, logs, sections, Envelope.readList(in, StoredFile::readFrom));
    }
}
