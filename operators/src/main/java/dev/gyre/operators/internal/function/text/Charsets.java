package dev.gyre.operators.internal.function.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gyre.api.DataType;
import dev.gyre.operators.internal.DataException;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Let;
import dev.gyre.operators.internal.expression.Literal;
import dev.gyre.operators.internal.function.CallSite;
import dev.gyre.operators.internal.function.Invocation;
import dev.gyre.operators.internal.function.Rule;
import dev.gyre.operators.internal.function.Scalar;
import dev.gyre.operators.internal.function.Sql;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.SliceBuilder;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Strings in other character sets, and strings that are not well-formed UTF-8. */
public final class Charsets {
    private static final List<String> KNOWN =
            List.of("ISO-8859-1", "US-ASCII", "UTF-16", "UTF-16BE", "UTF-16LE", "UTF-32", "UTF-8");

    private Charsets() {}

    /** Character sets by name. */
    public static final class ByName extends TextCache<Charset> {
        public ByName(CallSite site) {
            super(ByName::find, site, 1);
        }

        private static Charset find(String name) {
            if (!KNOWN.contains(name.toUpperCase(Locale.ROOT))) {
                throw DataException.about(
                        "INVALID_PARAMETER_VALUE.CHARSET", "{} is not one of " + String.join(", ", KNOWN) + ".", name);
            }
            return Charset.forName(name);
        }
    }

    @Scalar(
            name = "encode",
            doc =
                    "The bytes of the text in US-ASCII, ISO-8859-1, UTF-8, UTF-16, UTF-16BE, UTF-16LE or UTF-32. All but UTF-8 allocate.")
    @Sql("BINARY")
    public static Slice encode(Slice text, Slice charset, ByName charsets, SliceBuilder out) {
        Charset target = charsets.get(charset);
        if (target.equals(UTF_8)) {
            return makeValid(text, out);
        }
        try {
            ByteBuffer bytes = target.newEncoder().encode(CharBuffer.wrap(text.toString()));
            return out.append(bytes.array(), bytes.arrayOffset(), bytes.limit()).slice();
        } catch (CharacterCodingException e) {
            throw malformed(text, target);
        }
    }

    @Scalar(name = "decode", doc = "The text that the bytes stand for, in the character sets of `encode`.")
    public static Slice decode(@Sql("BINARY") Slice bytes, Slice charset, ByName charsets, SliceBuilder out) {
        Charset source = charsets.get(charset);
        if (source.equals(UTF_8) && Utf8.isValid(bytes)) {
            return bytes;
        }
        try {
            return out.appendText(source.newDecoder().decode(ByteBuffer.wrap(bytes.toBytes())))
                    .slice();
        } catch (CharacterCodingException e) {
            throw malformed(bytes, source);
        }
    }

    @Rule(
            name = "decode",
            arguments = "value, search, result...[, otherwise]",
            doc =
                    "With more arguments: the result after the first `search` that equals the value, where null equals null.")
    public static @Nullable Expression decodeByCases(Invocation call) {
        if (call.size() <= 2) {
            return null;
        }
        return Let.share(call.argument(0), value -> {
            List<Expression> branches = new ArrayList<>(call.arguments().subList(1, call.size()));
            for (int i = 0; i + 1 < branches.size(); i += 2) {
                branches.set(i, call.resolve("<=>", value, branches.get(i)));
            }
            if (branches.size() % 2 == 0) {
                branches.add(new Literal(null, DataType.STRING));
            }
            return call.resolve("case", branches);
        });
    }

    @Scalar(name = "is_valid_utf8", canFail = false, doc = "Whether the string is well-formed UTF-8.")
    public static boolean isValid(Slice text) {
        return Utf8.isValid(text);
    }

    @Scalar(name = "make_valid_utf8", doc = "With U+FFFD in the place of what is not well-formed UTF-8.")
    public static Slice makeValid(Slice text, SliceBuilder out) {
        return Utf8.isValid(text) ? text : Utf8.appendValid(out, text).slice();
    }

    @Scalar(name = "validate_utf8", tryName = "try_validate_utf8", doc = "The string, which must be well-formed UTF-8.")
    public static Slice validate(Slice text) {
        if (!Utf8.isValid(text)) {
            throw DataException.about(
                    "INVALID_UTF8_STRING", "{} is not well-formed UTF-8. Use make_valid_utf8 to mend it.", text);
        }
        return text;
    }

    private static DataException malformed(Slice value, Charset charset) {
        return DataException.about(
                "MALFORMED_CHARACTER_CODING", "{} does not fit the character set " + charset + ".", value);
    }
}
