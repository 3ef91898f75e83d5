package dev.gyre.operators.internal.over.timeline;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gyre.checkpoint.internal.state.StateCursor;
import java.io.ByteArrayOutputStream;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What the records that one version of a query wrote hold. Each record names its generation, and every generation is
 * kept, so that a record can be brought up to date whenever it is next read.
 *
 * <pre>
 * | columns: 4 | for each: name, has bytes: 4 | features: 4 | for each: name, since: 4, group: 4, offset: 4 |
 * name | bytes: 4 | UTF-8 |                                                              numbers are big-endian
 * </pre>
 */
public record Generation(List<Column> columns, List<Placement> features) {
    /** A value that each row keeps. */
    public record Column(String name, boolean hasBytes) {}

    /**
     * Where a feature lies in a branch's summaries.
     *
     * @param since the generation that added it. Older rows do not count in it.
     */
    public record Placement(String name, int since, int group, int offset) {}

    /** Those in a table, oldest first. */
    public static List<Generation> readAll(StateCursor cursor) {
        List<Generation> all = new ArrayList<>();
        while (cursor.find(all.size())) {
            byte[] bytes = new byte[cursor.value().capacity()];
            cursor.value().getBytes(0, bytes);
            all.add(decode(ByteBuffer.wrap(bytes)));
        }
        return all;
    }

    public void save(StateCursor cursor, int number) {
        ByteArrayOutputStream out = new ByteArrayOutputStream();
        write(out, columns.size());
        for (Column column : columns) {
            write(out, column.name());
            write(out, column.hasBytes() ? 1 : 0);
        }
        write(out, features.size());
        for (Placement feature : features) {
            write(out, feature.name());
            IntStream.of(feature.since(), feature.group(), feature.offset()).forEach(value -> write(out, value));
        }
        cursor.findOrCreate(number, out.size());
        cursor.value().putBytes(0, out.toByteArray());
    }

    public @Nullable Placement feature(String name) {
        return features.stream()
                .filter(feature -> feature.name().equals(name))
                .findFirst()
                .orElse(null);
    }

    private static Generation decode(ByteBuffer in) {
        List<Column> columns = new ArrayList<>();
        for (int left = in.getInt(); left > 0; left--) {
            columns.add(new Column(readName(in), in.getInt() != 0));
        }
        List<Placement> features = new ArrayList<>();
        for (int left = in.getInt(); left > 0; left--) {
            features.add(new Placement(readName(in), in.getInt(), in.getInt(), in.getInt()));
        }
        return new Generation(columns, features);
    }

    private static String readName(ByteBuffer in) {
        byte[] name = new byte[in.getInt()];
        in.get(name);
        return new String(name, UTF_8);
    }

    private static void write(ByteArrayOutputStream out, String name) {
        byte[] bytes = name.getBytes(UTF_8);
        write(out, bytes.length);
        out.writeBytes(bytes);
    }

    private static void write(ByteArrayOutputStream out, int value) {
        out.writeBytes(ByteBuffer.allocate(Integer.BYTES).putInt(value).array());
    }
}
