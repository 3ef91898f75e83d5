package dev.gyre.cli.internal;

import dev.gyre.operators.internal.Names;
import dev.gyre.samples.FraudDemo;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        description = "Run a sample. The first flags fraud among payments, and prints its latency.",
        footerHeading = "%nExample:%n",
        footer = "  gyre demo fraud")
final class DemoCommand implements Callable<Integer> {
    private interface Sample {
        void run(String[] arguments) throws Exception;
    }

    private static final Map<String, Sample> SAMPLES = Map.of("fraud", FraudDemo::main);

    @Parameters(arity = "0..1", paramLabel = "NAME", description = "The sample: fraud.")
    String name = "fraud";

    @Override
    public Integer call() throws Exception {
        Sample sample = SAMPLES.get(name);
        if (sample == null) {
            throw Refusal.ofUsage("There is no sample named " + name + "." + Names.suggest(name, SAMPLES.keySet()));
        }
        sample.run(new String[0]);
        return Status.OK.code();
    }
}
