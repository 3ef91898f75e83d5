package dev.gyre.engine.internal.runtime.table;

import dev.gyre.checkpoint.internal.epoch.StoredFile;
import dev.gyre.engine.internal.runtime.ring.Codec;
import java.util.List;

/**
 * One version of a static table.
 *
 * @param key ties the table to its past across restarts
 * @param fingerprint of the splits that it was read from
 * @param files its copy in the checkpoint, as a whole table and the changes since; none without a checkpoint
 */
public record TableVersion(String key, long fingerprint, List<StoredFile> files) {
    public void write(Codec out) {
        out.add(key)
                .add(fingerprint)
                .addAll(
                        files,
                        (file, to) -> to.add(file.name()).add(file.sizeBytes()).add(file.checksum()));
    }

    public static TableVersion read(Codec.Reader reader) {
        return new TableVersion(
                reader.nextString(),
                reader.nextLong(),
                reader.nextList(in -> new StoredFile(in.nextString(), in.nextLong(), (int) in.nextLong())));
    }
}
