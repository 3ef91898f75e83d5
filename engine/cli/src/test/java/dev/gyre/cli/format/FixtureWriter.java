package dev.gyre.cli.format;

import dev.gyre.checkpoint.internal.epoch.Checkpoint;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;

/**
 * Writes the fixture of the present format: it runs each {@link Story} up to its crash, and packs what {@code kill -9}
 * would leave. It halts its JVM, and so has one of its own, which {@link StoredFormatTest} starts when asked.
 */
final class FixtureWriter {
    /** Each story, by the name of its folder. */
    static final Map<String, Function<Path, Story>> STORIES = new TreeMap<>(Map.of(
            "calls",
            folder -> new CallsStory(folder, 1),
            "lanes",
            folder -> new CallsStory(folder, 3),
            "files",
            FilesStory::new,
            "narrow",
            NarrowStory::new,
            "batches",
            BatchesStory::new,
            "opening",
            OpeningStory::new,
            "remote",
            RemoteStory::new,
            "job",
            JobStory::new));

    private FixtureWriter() {}

    static Path fixture(int formatVersion) {
        return Path.of("src/test/resources/formats/" + formatVersion + ".zip.gz");
    }

    /** Takes an empty folder to work in. */
    public static void main(String[] arguments) {
        try {
            write(Path.of(arguments[0]));
        } catch (Exception | AssertionError failure) {
            failure.printStackTrace();
            Runtime.getRuntime().halt(1);
        }
        Runtime.getRuntime().halt(0);
    }

    private static void write(Path folder) throws Exception {
        for (Map.Entry<String, Function<Path, Story>> story : STORIES.entrySet()) {
            story.getValue().apply(folder.resolve(story.getKey())).runUpToTheCrash();
        }
        // Copying takes time, so a copy is a moment's state only if the next one is the same.
        byte[] before;
        byte[] archive = {};
        do {
            Thread.sleep(1_000);
            before = archive;
            archive = Archive.of(folder);
        } while (!Arrays.equals(before, archive));
        Path file = fixture(Checkpoint.FORMAT_VERSION);
        Files.createDirectories(file.getParent());
        Files.write(file, archive);
    }
}
