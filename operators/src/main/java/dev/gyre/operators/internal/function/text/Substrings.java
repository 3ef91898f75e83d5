package dev.gyre.operators.internal.function.text;

import dev.gyre.operators.internal.DataException;
import dev.gyre.operators.internal.function.Scalar;
import dev.gyre.operators.internal.function.Scratch;
import dev.gyre.operators.internal.function.Sql;
import dev.gyre.operators.internal.row.Slice;

/** Parts of strings. Each result is a view of its argument. */
public final class Substrings {
    private Substrings() {}

    @Scalar(
            name = "substring",
            aliases = "substr",
            canFail = false,
            doc = "The part from a position, which counts from 1 or, if negative, from the end. Also "
                    + "`substring(text FROM position FOR length)`.")
    public static Slice substring(Slice text, int position, int length, @Scratch Slice view) {
        return Element.CHARACTER.part(text, position, length, view);
    }

    @Scalar(name = "substring", aliases = "substr", canFail = false)
    public static Slice substring(Slice text, int position, @Scratch Slice view) {
        return substring(text, position, Integer.MAX_VALUE, view);
    }

    @Scalar(name = "substring", aliases = "substr", canFail = false)
    @Sql("BINARY")
    public static Slice subBytes(@Sql("BINARY") Slice bytes, int position, int length, @Scratch Slice view) {
        return Element.BYTE.part(bytes, position, length, view);
    }

    @Scalar(name = "substring", aliases = "substr", canFail = false)
    @Sql("BINARY")
    public static Slice subBytes(@Sql("BINARY") Slice bytes, int position, @Scratch Slice view) {
        return subBytes(bytes, position, Integer.MAX_VALUE, view);
    }

    @Scalar(name = "left", canFail = false, doc = "The first characters or bytes.")
    public static Slice left(Slice text, int length, @Scratch Slice view) {
        return substring(text, 1, length, view);
    }

    @Scalar(name = "left", canFail = false)
    @Sql("BINARY")
    public static Slice leftBytes(@Sql("BINARY") Slice bytes, int length, @Scratch Slice view) {
        return subBytes(bytes, 1, length, view);
    }

    @Scalar(name = "right", canFail = false, doc = "The last characters.")
    public static Slice right(Slice text, int length, @Scratch Slice view) {
        return length <= 0 ? view.wrap(text, 0, 0) : substring(text, -length, view);
    }

    @Scalar(
            name = "substring_index",
            doc =
                    "What precedes the `count`th delimiter or, if `count` is negative, what follows the `count`th from the end.")
    public static Slice substringIndex(Slice text, Slice delimiter, int count, @Scratch Slice view, Steps steps) {
        if (count == 0 || delimiter.length() == 0) {
            return view.wrap(text, 0, 0);
        }
        int at = Searching.occurrence(text, delimiter, count > 0 ? 0 : text.length(), count, steps);
        if (at == Bytes.NOT_FOUND) {
            return text;
        }
        int after = at + delimiter.length();
        return count > 0 ? view.wrap(text, 0, at) : view.wrap(text, after, text.length() - after);
    }

    @Scalar(
            name = "split_part",
            doc =
                    "One of the parts between delimiters, counting from 1 or, if negative, from the end. Empty if there is none.")
    public static Slice splitPart(Slice text, Slice delimiter, int part, @Scratch Slice view) {
        if (part == 0) {
            throw new DataException("INVALID_INDEX_OF_ZERO", "There is no part 0. The first is 1, and the last is -1.");
        }
        int before = part > 0 ? part - 1 : countParts(text, delimiter) + part;
        int start = 0;
        int end = partEnd(text, delimiter, start);
        for (; before > 0 && end < text.length(); before--) {
            start = end + delimiter.length();
            end = partEnd(text, delimiter, start);
        }
        return view.wrap(text, start, before == 0 ? end - start : 0);
    }

    private static int countParts(Slice text, Slice delimiter) {
        int count = 1;
        for (int end = partEnd(text, delimiter, 0);
                end < text.length();
                end = partEnd(text, delimiter, end + delimiter.length())) {
            count++;
        }
        return count;
    }

    /** Where the next delimiter starts, or else the end of the text. An empty delimiter occurs nowhere. */
    static int partEnd(Slice text, Slice delimiter, int from) {
        int end = delimiter.length() == 0 ? Bytes.NOT_FOUND : Bytes.indexOf(text, delimiter, from);
        return end == Bytes.NOT_FOUND ? text.length() : end;
    }
}
