package dev.gyre.operators.internal.function.text;

import dev.gyre.operators.internal.function.Scalar;
import dev.gyre.operators.internal.function.Sql;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.SliceBuilder;

/** Makes strings longer. A result beyond the limit on rows is refused before any of it is built. */
public final class Padding {
    private static final Slice SPACE = Slice.of(" ");
    private static final Slice ZERO_BYTE = Slice.of(new byte[1]);

    private Padding() {}

    @Scalar(
            name = "lpad",
            doc = "Cut, or filled at the start, to a length. The default filler is a space, or a zero byte.")
    public static Slice lpad(Slice text, int length, Slice filler, SliceBuilder out) {
        return padStart(Element.CHARACTER, text, length, filler, out);
    }

    @Scalar(name = "lpad")
    public static Slice lpad(Slice text, int length, SliceBuilder out) {
        return lpad(text, length, SPACE, out);
    }

    @Scalar(name = "lpad")
    @Sql("BINARY")
    public static Slice lpadBytes(
            @Sql("BINARY") Slice bytes, int length, @Sql("BINARY") Slice filler, SliceBuilder out) {
        return padStart(Element.BYTE, bytes, length, filler, out);
    }

    @Scalar(name = "lpad")
    @Sql("BINARY")
    public static Slice lpadBytes(@Sql("BINARY") Slice bytes, int length, SliceBuilder out) {
        return lpadBytes(bytes, length, ZERO_BYTE, out);
    }

    @Scalar(
            name = "rpad",
            doc = "Cut, or filled at the end, to a length. The default filler is a space, or a zero byte.")
    public static Slice rpad(Slice text, int length, Slice filler, SliceBuilder out) {
        return padEnd(Element.CHARACTER, text, length, filler, out);
    }

    @Scalar(name = "rpad")
    public static Slice rpad(Slice text, int length, SliceBuilder out) {
        return rpad(text, length, SPACE, out);
    }

    @Scalar(name = "rpad")
    @Sql("BINARY")
    public static Slice rpadBytes(
            @Sql("BINARY") Slice bytes, int length, @Sql("BINARY") Slice filler, SliceBuilder out) {
        return padEnd(Element.BYTE, bytes, length, filler, out);
    }

    @Scalar(name = "rpad")
    @Sql("BINARY")
    public static Slice rpadBytes(@Sql("BINARY") Slice bytes, int length, SliceBuilder out) {
        return rpadBytes(bytes, length, ZERO_BYTE, out);
    }

    @Scalar(name = "repeat", doc = "The text so many times.")
    public static Slice repeat(Slice text, int times, SliceBuilder out) {
        return appendTimes(out, text, times).slice();
    }

    @Scalar(name = "space", doc = "So many spaces.")
    public static Slice space(int count, SliceBuilder out) {
        return repeat(SPACE, count, out);
    }

    private static Slice padStart(Element element, Slice value, int length, Slice filler, SliceBuilder out) {
        fill(element, out, filler, (long) length - element.length(value));
        return Bytes.append(out, value, 0, element.skip(value, 0, length)).slice();
    }

    private static Slice padEnd(Element element, Slice value, int length, Slice filler, SliceBuilder out) {
        Bytes.append(out, value, 0, element.skip(value, 0, length));
        fill(element, out, filler, (long) length - element.length(value));
        return out.slice();
    }

    private static void fill(Element element, SliceBuilder out, Slice filler, long missing) {
        if (missing > 0 && filler.length() > 0) {
            int fillerLength = element.length(filler);
            appendTimes(out, filler, missing / fillerLength);
            Bytes.append(out, filler, 0, element.skip(filler, 0, missing % fillerLength));
        }
    }

    private static SliceBuilder appendTimes(SliceBuilder out, Slice text, long times) {
        for (int at = out.extend(Math.max(0, times) * text.length()); at < out.length(); at += text.length()) {
            out.buffer().putBytes(at, text.buffer(), text.offset(), text.length());
        }
        return out;
    }
}
