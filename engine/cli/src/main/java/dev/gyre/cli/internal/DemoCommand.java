package dev.gyre.cli.internal;

import dev.gyre.Gyre;
import dev.gyre.operators.internal.Names;
import dev.gyre.samples.Activities;
import dev.gyre.samples.AuthorizationService;
import dev.gyre.samples.ErrorCounts;
import dev.gyre.samples.FraudDemo;
import dev.gyre.samples.FraudSystem;
import dev.gyre.samples.FraudTraffic;
import dev.gyre.samples.PaidOrders;
import dev.gyre.samples.TrainAndServe;
import dev.gyre.samples.UnshippedOrders;
import dev.gyre.samples.UserSessions;
import dev.gyre.samples.WordCount;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

@Command(
        description = "Run a sample. The first flags fraud among payments, and prints its latency.",
        footerHeading = "%nExample:%n",
        footer = "  gyre demo fraud-system --rate 500000")
final class DemoCommand implements Callable<Integer> {
    private interface Sample {
        void run(String[] arguments) throws Exception;
    }

    private static final Map<String, Sample> SAMPLES = Map.of(
            "fraud",
            FraudDemo::main,
            "fraud-system",
            FraudSystem::main,
            "authorization",
            AuthorizationService::main,
            "train-and-serve",
            TrainAndServe::main,
            "activities",
            Activities::main,
            "paid-orders",
            PaidOrders::main,
            "unshipped-orders",
            UnshippedOrders::main,
            "sessions",
            UserSessions::main,
            "error-counts",
            ErrorCounts::main,
            "word-count",
            WordCount::main);

    @Parameters(
            index = "0",
            arity = "0..1",
            paramLabel = "NAME",
            description = "The sample: fraud, fraud-system, authorization, train-and-serve, activities, paid-orders,"
                    + " unshipped-orders, sessions, error-counts or word-count.")
    String name = "fraud";

    @Mixin
    UiOptions ui = new UiOptions();

    @Parameters(index = "1..*", paramLabel = "ARGUMENT", description = "The sample's own path and options.")
    List<String> arguments = new ArrayList<>();

    /** Options that this command does not know belong to the sample. */
    @Spec
    void configure(CommandSpec command) {
        command.parser().unmatchedOptionsArePositionalParams(true);
    }

    @Override
    public Integer call() throws Exception {
        Sample sample = SAMPLES.get(name);
        if (sample == null) {
            throw Refusal.ofUsage("There is no sample named " + name + "." + Names.suggest(name, SAMPLES.keySet()));
        }
        if (ui.wanted()) {
            watch();
        } else {
            sample.run(arguments.toArray(String[]::new));
        }
        return Status.OK.code();
    }

    private void watch() throws IOException {
        if (!name.equals("fraud") || !arguments.isEmpty()) {
            throw Refusal.ofUsage("Only the sample fraud takes --ui, and then no arguments.");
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
