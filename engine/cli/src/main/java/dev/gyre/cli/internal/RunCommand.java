package dev.gyre.cli.internal;

import dev.gyre.Gyre;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        description = "Run a job until it is stopped. SIGTERM or Ctrl-C ends the epoch, and exits with 0.",
        footerHeading = "%nExample:%n",
        footer = "  gyre run large-payments.sql --checkpoint state --drain")
final class RunCommand implements Runnable {
    @Mixin
    JobOptions job = new JobOptions();

    @Mixin
    SessionOptions session = new SessionOptions();

    @Mixin
    UiOptions ui = new UiOptions();

    @Option(
            names = "--checkpoint",
            required = true,
            paramLabel = "DIR",
            description = "Where the job keeps its state, and goes on from.")
    String checkpoint = "";

    @Option(names = "--drain", description = "Stop once the input that is there at the start is processed.")
    boolean drain;

    @Override
    public void run() {
        Map<String, String> options = drain
                ? Map.of("checkpointLocation", checkpoint, "drain", "true")
                : Map.of("checkpointLocation", checkpoint);
        try (Gyre gyre = session.create()) {
            ui.during(
                    gyre,
                    () -> Shutdown.run(
                            gyre, () -> new Job(gyre, job).writer(options).start()));
        }
    }
}
