package dev.gyre.cli.internal;

import dev.gyre.Trigger;
import dev.gyre.api.GyreException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import picocli.CommandLine.ITypeConverter;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.TypeConversionException;

/** What {@code run} and {@code explain} are told about a job. */
final class JobOptions {
    @Parameters(
            paramLabel = "JOB.sql",
            description = "Statements that declare tables and views, and one CREATE STREAMING TABLE.")
    Path file = Path.of("");

    @Option(
            names = "--trigger",
            paramLabel = "TRIGGER",
            converter = TriggerName.class,
            description =
                    "continuous (the default), available-now, or the interval of micro-batches, such as \"10 seconds\".")
    Trigger trigger = Trigger.continuous("1 second");

    @Option(
            names = "--option",
            paramLabel = "KEY=VALUE",
            description = "An option of writeStream, such as onError=drop. May be repeated.")
    Map<String, String> options = new LinkedHashMap<>();

    static final class TriggerName implements ITypeConverter<Trigger> {
        private static final String CONTINUOUS = "continuous";

        @Override
        public Trigger convert(String name) {
            try {
                if (name.startsWith(CONTINUOUS)) {
                    return Trigger.continuous(
                            name.equals(CONTINUOUS) ? "1 second" : name.substring(CONTINUOUS.length()));
                }
                return name.equals("available-now") ? Trigger.availableNow() : Trigger.processingTime(name);
            } catch (GyreException e) {
                throw new TypeConversionException(
                        "'%s' is not continuous, available-now, or an interval such as \"10 seconds\"."
                                .formatted(name));
            }
        }
    }
}
