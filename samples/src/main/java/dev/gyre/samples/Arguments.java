package dev.gyre.samples;

import dev.gyre.api.GyreException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** A sample's command line: {@code --name value} pairs and at most one path. */
final class Arguments {
    /** Stands among the known options if the sample takes a path. */
    static final String PATH = "PATH";

    private final Map<String, String> values = new HashMap<>();

    Arguments(String[] arguments, String... known) {
        Deque<String> rest = new ArrayDeque<>(List.of(arguments));
        while (!rest.isEmpty()) {
            String name = rest.getFirst().startsWith("--") ? rest.removeFirst() : PATH;
            if (!List.of(known).contains(name)) {
                throw refusal("This sample takes %s, and no %s.".formatted(String.join(", ", known), name));
            }
            if (rest.isEmpty() || values.put(name, rest.removeFirst()) != null) {
                throw refusal("Give %s one value.".formatted(name));
            }
        }
    }

    Optional<String> text(String name) {
        return Optional.ofNullable(values.get(name));
    }

    Optional<Path> path(String name) {
        return text(name).map(Path::of);
    }

    int number(String name, int otherwise) {
        String value = values.get(name);
        if (value != null && !value.matches("\\d{1,9}")) {
            throw refusal("%s must be a whole number, not '%s'.".formatted(name, value));
        }
        return value == null ? otherwise : Integer.parseInt(value);
    }

    static GyreException refusal(String reason) {
        return new GyreException("INVALID_ARGUMENT", reason);
    }
}
