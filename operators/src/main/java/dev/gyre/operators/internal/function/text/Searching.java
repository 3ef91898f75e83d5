package dev.gyre.operators.internal.function.text;

import dev.gyre.operators.internal.DataException;
import dev.gyre.operators.internal.function.NullResult;
import dev.gyre.operators.internal.function.OrNull;
import dev.gyre.operators.internal.function.Scalar;
import dev.gyre.operators.internal.function.Sql;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.Value;

/** Finds one string in another. */
public final class Searching {
    private static final Slice COMMA = Slice.of(",");

    private Searching() {}

    @Scalar(name = "contains", canFail = false, doc = "Whether the part occurs in the text.")
    public static boolean contains(Slice text, Slice part) {
        return Bytes.indexOf(text, part, 0) != Bytes.NOT_FOUND;
    }

    @Scalar(name = "startswith", canFail = false, doc = "Whether the text starts with the prefix.")
    public static boolean startsWith(Slice text, Slice prefix) {
        return Bytes.matchesAt(text, 0, prefix);
    }

    @Scalar(name = "endswith", canFail = false, doc = "Whether the text ends with the suffix.")
    public static boolean endsWith(Slice text, Slice suffix) {
        return Bytes.matchesAt(text, text.length() - suffix.length(), suffix);
    }

    @Scalar(
            name = "instr",
            canFail = false,
            doc = "The position of the part, counting from 1, or 0. A negative `start` searches back from the end.")
    public static int instr(Slice text, Slice part) {
        return position(text, Bytes.indexOf(text, part, 0));
    }

    @Scalar(name = "instr", canFail = false)
    public static int instr(Slice text, Slice part, int start) {
        if (start == 0) {
            return 0;
        }
        return part.length() == 0 ? 1 : position(text, next(text, part, offsetOf(text, start), start > 0));
    }

    @Scalar(name = "instr")
    public static int instr(Slice text, Slice part, int start, int occurrence, Steps steps) {
        if (occurrence <= 0) {
            throw DataException.about(
                    "INVALID_PARAMETER_VALUE.OCCURRENCE", "Occurrences count from 1, so there is no {}.", occurrence);
        }
        if (start == 0 || part.length() == 0) {
            return instr(text, part, start);
        }
        return position(
                text, occurrence(text, part, offsetOf(text, start), start > 0 ? occurrence : -occurrence, steps));
    }

    /** The offset of a position that counts from 1 or, if negative, from the end; -1 if it is before the text. */
    private static int offsetOf(Slice text, int position) {
        int skipped = position > 0 ? position - 1 : Utf8.length(text) + position;
        return skipped < 0 ? -1 : Utf8.skip(text, 0, skipped);
    }

    @Scalar(
            name = "locate",
            aliases = "position",
            canFail = false,
            doc = "The position of the part, counting from 1, or 0. Also `position(part IN text)`.")
    public static int locate(Slice part, Slice text) {
        return instr(text, part);
    }

    /** Unlike the other arguments, a null start gives 0. */
    @Scalar(name = "locate", aliases = "position", canFail = false)
    public static int locate(
            @OrNull @Sql("STRING") Value part,
            @OrNull @Sql("STRING") Value text,
            @OrNull @Sql("INT") Value start,
            NullResult result) {
        if (start.isNull()) {
            return 0;
        }
        return part.isNull() || text.isNull()
                ? result.none()
                : instr(text.getSlice(), part.getSlice(), Math.max(0, start.getInt()));
    }

    @Scalar(
            name = "find_in_set",
            canFail = false,
            doc = "The position of the item in a list with commas, counting from 1, or 0.")
    public static int findInSet(Slice item, Slice list) {
        int start = 0;
        for (int position = 1; start <= list.length(); position++) {
            int end = Substrings.partEnd(list, COMMA, start);
            if (end - start == item.length() && Bytes.matchesAt(list, start, item)) {
                return position;
            }
            start = end + 1;
        }
        return 0;
    }

    /** The offset of the {@code count}th match, searching back if that is negative. Matches may overlap. */
    static int occurrence(Slice text, Slice part, int from, int count, Steps steps) {
        steps.reset();
        int step = Integer.signum(count);
        int at = from - step;
        for (int found = 0; found != count; found += step) {
            steps.take(part.length());
            at = next(text, part, at + step, step > 0);
            if (at == Bytes.NOT_FOUND) {
                break;
            }
        }
        return at;
    }

    private static int next(Slice text, Slice part, int from, boolean forwards) {
        return forwards ? Bytes.indexOf(text, part, from) : Bytes.lastIndexOf(text, part, from);
    }

    private static int position(Slice text, int offset) {
        return offset == Bytes.NOT_FOUND ? 0 : Utf8.count(text, offset) + 1;
    }
}
