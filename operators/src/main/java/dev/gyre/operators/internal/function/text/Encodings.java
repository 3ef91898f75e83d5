package dev.gyre.operators.internal.function.text;

import dev.gyre.api.DataType;
import dev.gyre.operators.internal.DataException;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Literal;
import dev.gyre.operators.internal.function.Coercion;
import dev.gyre.operators.internal.function.Invocation;
import dev.gyre.operators.internal.function.MethodCall;
import dev.gyre.operators.internal.function.Rule;
import dev.gyre.operators.internal.function.Scalar;
import dev.gyre.operators.internal.function.Signature;
import dev.gyre.operators.internal.function.Sql;
import dev.gyre.operators.internal.function.math.Radixes;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.SliceBuilder;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Bytes as text in base 16, 32 and 64. */
public final class Encodings {
    /** The bytes that fill one of MIME's lines of 76 characters. */
    private static final int BYTES_PER_LINE = 57;

    private Encodings() {}

    @Scalar(name = "hex", doc = "The bytes, or the 64 bits of a whole number, in hexadecimal.")
    public static Slice hex(Slice text, SliceBuilder out) {
        return Alphabet.HEX.encode(text, out).slice();
    }

    @Scalar(name = "hex", canFail = false)
    public static Slice hex(long number, SliceBuilder out) {
        return Radixes.appendUnsigned(out, number, 16).slice();
    }

    @Scalar(name = "unhex", doc = "The bytes that hexadecimal digits stand for; null if there is anything else.")
    @Sql("BINARY")
    public static @Nullable Slice unhex(Slice text, SliceBuilder out) {
        return Alphabet.HEX.covers(text, false) && Alphabet.HEX.decode(text, text.length() % 2, out)
                ? out.slice()
                : null;
    }

    @Scalar(name = "base64", doc = "The bytes in base 64, in lines of 76 characters.")
    public static Slice base64(@Sql("BINARY") Slice bytes, SliceBuilder out) {
        for (int at = 0; at < bytes.length(); at += BYTES_PER_LINE) {
            Alphabet.BASE64.encode(
                    bytes, at, Math.min(bytes.length(), at + BYTES_PER_LINE), at == 0 ? out : out.appendText("\r\n"));
        }
        return out.slice();
    }

    @Scalar(name = "unbase64", doc = "The bytes that text in base 64 stands for. Other characters are passed over.")
    @Sql("BINARY")
    public static Slice unbase64(Slice text, SliceBuilder out) {
        if (!Alphabet.BASE64.decode(text, 0, out)) {
            throw malformed(text, "base64");
        }
        return out.slice();
    }

    @Scalar(name = "to_base32", doc = "The bytes in base 32.")
    public static Slice toBase32(@Sql("BINARY") Slice bytes, SliceBuilder out) {
        return Alphabet.BASE32.encode(bytes, out).slice();
    }

    @Scalar(name = "from_base32", doc = "The bytes that text in base 32 stands for. Other characters are passed over.")
    @Sql("BINARY")
    public static Slice fromBase32(Slice text, SliceBuilder out) {
        if (!Alphabet.BASE32.decode(text, 0, out)) {
            throw malformed(text, "base32");
        }
        return out.slice();
    }

    @Rule(
            name = "to_binary",
            arguments = "text[, format]",
            doc = "The bytes that the text stands for in the format 'hex' (the default), 'base64' or 'utf-8'.")
    public static Expression toBinary(Invocation call) {
        return binary(call, false);
    }

    @Rule(name = "try_to_binary", arguments = "text[, format]", doc = "As `to_binary`, but null where that fails.")
    public static Expression tryToBinary(Invocation call) {
        return binary(call, true);
    }

    private static Expression binary(Invocation call, boolean lenient) {
        call.requireCount(1, 2);
        Expression text = call.coerce(0, DataType.STRING);
        Object format =
                call.size() == 1 ? "hex" : call.constant(1, DataType.STRING).value();
        String name = String.valueOf(format).toLowerCase(Locale.ROOT);
        if (name.equals("utf-8") || name.equals("utf8")) {
            return Coercion.cast(text, DataType.BINARY);
        }
        if (name.equals("hex") || name.equals("base64")) {
            MethodCall method =
                    MethodCall.of(Signature.of(Encodings.class, name.equals("hex") ? "strictHex" : "strictBase64"));
            return (lenient ? method.asLenient() : method).call(call.name(), DataType.BINARY, List.of(text));
        }
        if (format == null || lenient) {
            return new Literal(null, DataType.BINARY);
        }
        throw call.mismatch("INVALID_ARG_VALUE", "the format must be 'hex', 'base64' or 'utf-8'.");
    }

    public static Slice strictHex(Slice text, SliceBuilder out) {
        return required(unhex(text, out), text, "hex");
    }

    public static Slice strictBase64(Slice text, SliceBuilder out) {
        return required(Alphabet.BASE64.decodeStrictly(text, out), text, "base64");
    }

    private static Slice required(@Nullable Slice bytes, Slice text, String format) {
        if (bytes == null) {
            throw malformed(text, format);
        }
        return bytes;
    }

    private static DataException malformed(Slice text, String format) {
        return DataException.about(
                "CONVERSION_INVALID_INPUT", "{} is not " + format + ". Use try_to_binary to get null instead.", text);
    }
}
