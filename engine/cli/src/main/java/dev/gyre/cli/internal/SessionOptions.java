package dev.gyre.cli.internal;

import dev.gyre.Gyre;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options of every command that runs SQL. */
final class SessionOptions {
    @Option(
            names = "--warehouse",
            paramLabel = "DIR",
            description = "The folder of tables that have a name and no path.")
    @Nullable
    String warehouse;

    Gyre create() {
        Gyre.Builder builder = Gyre.builder();
        return (warehouse == null ? builder : builder.config("gyre.warehouse", warehouse)).create();
    }
}
