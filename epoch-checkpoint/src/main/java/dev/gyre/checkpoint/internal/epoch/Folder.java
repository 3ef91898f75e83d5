package dev.gyre.checkpoint.internal.epoch;

import dev.gyre.checkpoint.internal.CheckpointException;
import dev.gyre.storage.Storage;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.NoSuchFileException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A checkpoint's folder in a storage. Files are checked as they are read, and every failure names its file. */
record Folder(Storage storage, String location) {
    static final String HEAD = "head";
    static final String MANIFESTS = "epochs";
    static final String STATE = "state";
    static final String ATTACHMENTS = "files";
    static final String JOURNAL = "journal";

    String locate(String name) {
        return location.endsWith("/") ? location + name : location + "/" + name;
    }

    CheckpointException damaged(String name, String how) {
        return CheckpointException.damaged(locate(name), how);
    }

    /** The names of the files in a subfolder, as paths from this one. The empty name is this folder itself. */
    List<String> list(String subfolder) {
        try {
            return storage.list(subfolder.isEmpty() ? location : locate(subfolder)).stream()
                    .map(entry -> subfolder.isEmpty() ? entry.name() : subfolder + "/" + entry.name())
                    .toList();
        } catch (IOException failure) {
            throw CheckpointException.failed("list", locate(subfolder), failure);
        }
    }

    /** The content of a small file that no other vouches for, or null if there is none. */
    byte @Nullable [] get(String name) {
        try (InputStream in = storage.read(locate(name))) {
            return in.readAllBytes();
        } catch (NoSuchFileException missing) {
            return null;
        } catch (IOException failure) {
            throw CheckpointException.failed("read", locate(name), failure);
        }
    }

    void put(String name, byte[] content) {
        try {
            storage.put(locate(name), content);
        } catch (IOException failure) {
            throw CheckpointException.failed("write", locate(name), failure);
        }
    }

    void delete(String name) {
        try {
            storage.delete(locate(name));
        } catch (IOException failure) {
            throw CheckpointException.failed("delete", locate(name), failure);
        }
    }

    byte[] readAll(StoredFile file) {
        try (CheckedReader reader = new CheckedReader(this, file)) {
            byte[] content = new byte[Math.toIntExact(file.sizeBytes())];
            reader.read(content, content.length);
            reader.finish();
            return content;
        }
    }

    void verify(StoredFile file) {
        try (CheckedReader reader = new CheckedReader(this, file)) {
            reader.finish();
        }
    }
}
