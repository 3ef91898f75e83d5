package dev.gyre.operators.internal.function.hash;

import dev.gyre.api.GyreException;
import dev.gyre.operators.internal.DataException;
import dev.gyre.operators.internal.function.Scalar;
import dev.gyre.operators.internal.function.Sql;
import dev.gyre.operators.internal.function.text.Alphabet;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.SliceBuilder;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.zip.CRC32;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/** Checksums and cryptographic digests, by the JDK. Its classes read only arrays, so the bytes are copied to one first. */
public final class Digests {
    private static final Slice DEFAULT_HMAC = Slice.of("SHA-256");
    private static final Set<String> HMACS = Set.of("MD5", "SHA1", "SHA224", "SHA256", "SHA384", "SHA512");

    private Digests() {}

    /** The digests that one call has used. */
    public static final class Digester {
        private static final int LONGEST_DIGEST_BYTES = 64;

        private final Map<String, MessageDigest> digests = new HashMap<>();
        private final byte[] digest = new byte[LONGEST_DIGEST_BYTES];
        private final Slice digestView = Slice.of(digest);

        Slice hexDigest(String algorithm, Slice bytes, SliceBuilder out) {
            try {
                MessageDigest engine = digests.get(algorithm);
                if (engine == null) {
                    engine = MessageDigest.getInstance(algorithm);
                    digests.put(algorithm, engine);
                }
                engine.update(out.append(bytes).buffer().byteArray(), 0, bytes.length());
                int length = engine.digest(digest, 0, digest.length);
                return Alphabet.LOWER_HEX
                        .encode(digestView, 0, length, out.clear())
                        .slice();
            } catch (GeneralSecurityException e) {
                throw unavailable(algorithm, e);
            }
        }
    }

    @Scalar(name = "md5", doc = "The MD5 digest in hexadecimal.")
    public static Slice md5(@Sql("BINARY") Slice bytes, Digester digester, SliceBuilder out) {
        return digester.hexDigest("MD5", bytes, out);
    }

    @Scalar(name = "sha1", aliases = "sha", doc = "The SHA-1 digest in hexadecimal.")
    public static Slice sha1(@Sql("BINARY") Slice bytes, Digester digester, SliceBuilder out) {
        return digester.hexDigest("SHA-1", bytes, out);
    }

    @Scalar(
            name = "sha2",
            doc = "The SHA-2 digest of 224, 256 (also 0), 384 or 512 bits in hexadecimal; null for other sizes.")
    public static @Nullable Slice sha2(@Sql("BINARY") Slice bytes, int bits, Digester digester, SliceBuilder out) {
        return switch (bits) {
            case 224 -> digester.hexDigest("SHA-224", bytes, out);
            case 0, 256 -> digester.hexDigest("SHA-256", bytes, out);
            case 384 -> digester.hexDigest("SHA-384", bytes, out);
            case 512 -> digester.hexDigest("SHA-512", bytes, out);
            default -> null;
        };
    }

    @Scalar(name = "crc32", doc = "The CRC-32 checksum.")
    public static long crc32(@Sql("BINARY") Slice bytes, CRC32 checksum, SliceBuilder copy) {
        checksum.reset();
        checksum.update(copy.append(bytes).buffer().byteArray(), 0, bytes.length());
        return checksum.getValue();
    }

    @Scalar(
            name = "hmac",
            doc =
                    "The keyed digest of a message by SHA-256 (the default), SHA-224, SHA-384, SHA-512, SHA-1 or MD5. Allocates.")
    @Sql("BINARY")
    public static Slice hmac(@Sql("BINARY") Slice key, @Sql("BINARY") Slice message) {
        return hmac(key, message, DEFAULT_HMAC);
    }

    @Scalar(name = "hmac")
    @Sql("BINARY")
    public static Slice hmac(@Sql("BINARY") Slice key, @Sql("BINARY") Slice message, Slice algorithm) {
        String name = algorithm.toString().toUpperCase(Locale.ROOT).replace("-", "");
        if (!HMACS.contains(name)) {
            throw DataException.about(
                    "INVALID_PARAMETER_VALUE.HMAC_ALGORITHM",
                    "{} is not one of SHA-224, SHA-256, SHA-384, SHA-512, SHA-1 and MD5.",
                    algorithm);
        }
        if (key.length() == 0) {
            throw new DataException("INVALID_PARAMETER_VALUE.HMAC_CRYPTO_ERROR", "The key is empty.");
        }
        try {
            Mac mac = Mac.getInstance("Hmac" + name);
            mac.init(new SecretKeySpec(key.toBytes(), mac.getAlgorithm()));
            return Slice.of(mac.doFinal(message.toBytes()));
        } catch (GeneralSecurityException e) {
            throw unavailable("Hmac" + name, e);
        }
    }

    private static GyreException unavailable(String algorithm, Exception cause) {
        return new GyreException(
                "UNSUPPORTED_FEATURE.DIGEST",
                "This JVM's security providers do not offer %s.".formatted(algorithm),
                cause);
    }
}
