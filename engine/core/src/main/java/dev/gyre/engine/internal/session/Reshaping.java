package dev.gyre.engine.internal.session;

import dev.gyre.api.GyreException;
import dev.gyre.engine.internal.analysis.Table;
import dev.gyre.engine.internal.plan.Deduplicate;
import dev.gyre.operators.internal.Names;
import java.util.List;
import java.util.stream.IntStream;

/** The steps of the DataFrame API that SQL has no words for. They take names literally, dots and all. */
public final class Reshaping {
    private Reshaping() {}

    /** The first row for each value of the named columns, or of all columns if none is named. */
    public static Table deduplicate(Table input, List<String> names, boolean withinWatermark) {
        Table table = input.visible();
        if (withinWatermark && !table.plan().streaming()) {
            throw new GyreException(
                    "UNSUPPORTED_OPERATION.BATCH",
                    "Only a stream has a watermark. Use dropDuplicates for static data.");
        }
        List<Integer> keys = (names.isEmpty() ? table.plan().schema().fieldNames() : names)
                .stream()
                        .flatMap(name -> required(table, name).stream())
                        .distinct()
                        .toList();
        return table.with(new Deduplicate(table.plan(), keys, withinWatermark));
    }

    /** The positions of the visible columns of this name. */
    static List<Integer> named(Table table, String name) {
        return IntStream.range(0, table.attributes().size())
                .filter(i -> table.attributes().get(i).visible()
                        && table.attributes().get(i).name().equalsIgnoreCase(name))
                .boxed()
                .toList();
    }

    static List<Integer> required(Table table, String name) {
        List<Integer> positions = named(table, name);
        if (positions.isEmpty()) {
            throw new GyreException(
                    "UNRESOLVED_COLUMN_AMONG_FIELD_NAMES",
                    "There is no column named %s.%s"
                            .formatted(
                                    name,
                                    Names.suggest(
                                            name,
                                            table.visible().plan().schema().fieldNames())));
        }
        return positions;
    }
}
