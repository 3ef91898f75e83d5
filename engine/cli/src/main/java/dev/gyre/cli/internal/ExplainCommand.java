package dev.gyre.cli.internal;

import dev.gyre.DataFrame;
import dev.gyre.Gyre;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        description =
                "Show a job's stages, threads and state, and the guarantee of its sink. Nothing is run or written.",
        footerHeading = "%nExample:%n",
        footer = "  gyre explain large-payments.sql --trigger \"10 seconds\"")
final class ExplainCommand implements Runnable {
    @Mixin
    JobOptions options = new JobOptions();

    @Mixin
    SessionOptions session = new SessionOptions();

    /** A job always runs with a checkpoint, and its guarantees depend on that. */
    @Option(names = "--checkpoint", paramLabel = "DIR", description = "The checkpoint that run would be given.")
    String checkpoint = "DIR";

    @Override
    public void run() {
        try (Gyre gyre = session.create()) {
            Job job = new Job(gyre, options);
            if (job.bareQueries().isEmpty()) {
                System.out.println(job.writer(Map.of("checkpointLocation", checkpoint))
                        .explain()
                        .stripTrailing());
            }
            for (DataFrame query : job.bareQueries()) {
                if (query.isStreaming()) {
                    System.out.println(SqlCommand.printing(query, options.options, options.trigger)
                            .explain()
                            .stripTrailing());
                } else {
                    query.explain();
                }
            }
        }
    }
}
