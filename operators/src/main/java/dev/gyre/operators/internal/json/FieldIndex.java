package dev.gyre.operators.internal.json;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gyre.operators.internal.function.text.Bytes;
import dev.gyre.operators.internal.row.Slice;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;
import org.agrona.BitUtil;

/**
 * Finds a struct's field by the bytes of its name. Objects mostly repeat the order of the one before, so that is tried
 * first. The hash ignores case, so a name that differs only in case is noticed on the way.
 */
final class FieldIndex {
    static final int UNKNOWN = -1;

    private final byte[][] names;
    private final Slice[] slices;
    private final int[] table;

    /** The field that last came after each field, and at the end the one that last came first. */
    private final int[] successors;

    /** For each field, the last object in which its name came in another case. */
    private final long[] otherCaseIn;

    private long object;
    private int previous;

    FieldIndex(List<String> fieldNames) {
        names = fieldNames.stream().map(name -> name.getBytes(UTF_8)).toArray(byte[][]::new);
        slices = Stream.of(names).map(Slice::of).toArray(Slice[]::new);
        table = new int[BitUtil.findNextPositivePowerOfTwo(4 * names.length + 1)];
        successors = new int[names.length + 1];
        otherCaseIn = new long[names.length];
        Arrays.fill(table, UNKNOWN);
        Arrays.fill(successors, UNKNOWN);
        for (int field = 0; field < names.length; field++) {
            int slot = firstSlot(slices[field]);
            while (table[slot] != UNKNOWN) {
                slot = nextSlot(slot);
            }
            table[slot] = field;
        }
    }

    /** Another object begins. */
    void restart() {
        object++;
        previous = names.length;
    }

    /** The field whose name the cursor has just read. */
    int find(JsonCursor json) {
        int field = successors[previous];
        if (field == UNKNOWN || !json.textEquals(names[field])) {
            field = lookUp(json.text());
            if (field == UNKNOWN) {
                return UNKNOWN;
            }
            successors[previous] = field;
        }
        previous = field;
        return field;
    }

    boolean cameInOtherCase(int field) {
        return otherCaseIn[field] == object;
    }

    private int lookUp(Slice name) {
        int similar = UNKNOWN;
        for (int slot = firstSlot(name); table[slot] != UNKNOWN; slot = nextSlot(slot)) {
            Slice candidate = slices[table[slot]];
            if (candidate.length() == name.length() && Bytes.matchesIgnoringCase(name, 0, candidate)) {
                if (candidate.sameBytes(name)) {
                    return table[slot];
                }
                similar = table[slot];
            }
        }
        if (similar != UNKNOWN) {
            otherCaseIn[similar] = object;
        }
        return UNKNOWN;
    }

    private int firstSlot(Slice name) {
        int hash = 0;
        for (int i = 0; i < name.length(); i++) {
            hash = 31 * hash + (name.byteAt(i) | 0x20);
        }
        return (hash ^ (hash >>> 16)) & (table.length - 1);
    }

    private int nextSlot(int slot) {
        return (slot + 1) & (table.length - 1);
    }
}
