package dev.gyre.checkpoint.internal;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Room on this machine for files that, like spilled state, nothing reads after their process has ended. */
public final class TemporaryFolders {
    private TemporaryFolders() {}

    /** A new, empty folder that only this user can enter. The caller deletes it. */
    public static Path create(String purpose) throws IOException {
        return Files.createTempDirectory("gyre-" + purpose);
    }
}
