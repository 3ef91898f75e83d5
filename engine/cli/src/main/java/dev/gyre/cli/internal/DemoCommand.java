package dev.gyre.cli.internal;

import dev.gyre.Gyre;
import dev.gyre.operators.internal.Names;
import dev.gyre.samples.FraudDemo;
import dev.gyre.samples.FraudTraffic;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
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

    @Mixin
    UiOptions ui = new UiOptions();

    @Override
    public Integer call() throws Exception {
        Sample sample = SAMPLES.get(name);
        if (sample == null) {
            throw Refusal.ofUsage("There is no sample named " + name + "." + Names.suggest(name, SAMPLES.keySet()));
        }
        if (ui.wanted()) {
            watch();
        } else {
            sample.run(new String[0]);
        }
        return Status.OK.code();
    }

    private void watch() throws IOException {
        if (!name.equals("fraud")) {
            throw Refusal.ofUsage("Only the sample fraud takes --ui.");
        }
        try (Gyre gyre = Gyre.create();
                FraudTraffic traffic = new FraudTraffic()) {
            ui.during(gyre, () -> {
                System.err.println("Payments arrive until Ctrl-C.");
                Shutdown.run(gyre, () -> traffic.start(gyre));
            });
        }
    }
}
