package dev.gyre.checkpoint.internal.epoch;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;

/**
 * A file of a checkpoint, which was written once and never changes.
 *
 * @param name its path from the checkpoint's folder
 * @param checksum the CRC32C of all its bytes
 */
public record StoredFile(String name, long sizeBytes, int checksum) {
    public static StoredFile readFrom(DataInputStream in) throws IOException {
        return new StoredFile(in.readUTF(), in.readLong(), in.readInt());
    }

    public void writeTo(DataOutputStream out) throws IOException {
        out.writeUTF(name);
        out.writeLong(sizeBytes);
        out.writeInt(checksum);
    }
}
