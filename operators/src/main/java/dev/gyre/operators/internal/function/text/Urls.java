package dev.gyre.operators.internal.function.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gyre.operators.internal.DataException;
import dev.gyre.operators.internal.function.Scalar;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.SliceBuilder;
import java.net.URI;
import java.net.URISyntaxException;
import java.net.URLDecoder;
import java.net.URLEncoder;
import org.jspecify.annotations.Nullable;

/** URLs, by the JDK's rules, which are Spark's. They only take text apart, and never open a connection. */
public final class Urls {
    private Urls() {}

    @Scalar(
            name = "parse_url",
            tryName = "try_parse_url",
            doc =
                    "The HOST, PATH, QUERY, REF, PROTOCOL, FILE, AUTHORITY or USERINFO of a URL, or the value of a key in its "
                            + "QUERY. Allocates.")
    public static @Nullable Slice parseUrl(Slice url, Slice part, SliceBuilder out) {
        String found = part(uri(url), part.toString());
        return found == null ? null : out.appendText(found).slice();
    }

    @Scalar(name = "parse_url", tryName = "try_parse_url")
    public static @Nullable Slice parseUrl(Slice url, Slice part, Slice key, SliceBuilder out) {
        String query = part.toString().equals("QUERY") ? uri(url).getRawQuery() : null;
        if (query != null) {
            String prefix = key + "=";
            for (String parameter : query.split("&", -1)) {
                if (parameter.startsWith(prefix)) {
                    return out.appendText(parameter.substring(prefix.length())).slice();
                }
            }
        }
        return null;
    }

    @Scalar(name = "url_encode", doc = "The text escaped as in an HTML form. Allocates.")
    public static Slice urlEncode(Slice text, SliceBuilder out) {
        return out.appendText(URLEncoder.encode(text.toString(), UTF_8)).slice();
    }

    @Scalar(name = "url_decode", tryName = "try_url_decode", doc = "Undoes `url_encode`. Allocates.")
    public static Slice urlDecode(Slice text, SliceBuilder out) {
        try {
            return out.appendText(URLDecoder.decode(text.toString(), UTF_8)).slice();
        } catch (IllegalArgumentException e) {
            throw DataException.about(
                    "CANNOT_DECODE_URL",
                    "{} has a % without two hexadecimal digits. Use try_url_decode to get null instead.",
                    text);
        }
    }

    private static URI uri(Slice url) {
        try {
            return new URI(url.toString());
        } catch (URISyntaxException e) {
            throw DataException.about(
                    "INVALID_URL",
                    "{} is not a URL: " + e.getReason() + ". Use try_parse_url to get null instead.",
                    url);
        }
    }

    private static @Nullable String part(URI uri, String part) {
        return switch (part) {
            case "HOST" -> uri.getHost();
            case "PATH" -> uri.getRawPath();
            case "QUERY" -> uri.getRawQuery();
            case "REF" -> uri.getRawFragment();
            case "PROTOCOL" -> uri.getScheme();
            case "FILE" -> uri.getRawQuery() == null ? uri.getRawPath() : uri.getRawPath() + "?" + uri.getRawQuery();
            case "AUTHORITY" -> uri.getRawAuthority();
            case "USERINFO" -> uri.getRawUserInfo();
            default -> null;
        };
    }
}
