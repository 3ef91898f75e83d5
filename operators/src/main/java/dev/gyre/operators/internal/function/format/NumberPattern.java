package dev.gyre.operators.internal.function.format;

import dev.gyre.api.GyreException;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A format of {@code to_number} and {@code to_char}, such as {@code S$999,990.00}. Its parts come in this order, and all
 * but the digits are optional:
 *
 * <pre>
 * S or MI | $ | 0, 9 and separators (, or G) | point (. or D) | 0 and 9 | S or MI | PR
 * </pre>
 *
 * @param whole the digits and separators before the point; all the digits of a group that starts with 0 are 0
 */
record NumberPattern(
        String text,
        Sign leading,
        boolean dollar,
        String whole,
        boolean point,
        int scale,
        Sign trailing,
        boolean brackets) {
    private static final Pattern PARTS = Pattern.compile("([SM]?)(\\$?)([09,]*)(\\.?)([09]*)([SM]?)(P?)");

    private static final int MAX_LENGTH = 256;

    /** How a sign is written at one end. */
    enum Sign {
        NONE,
        PLUS_OR_MINUS,
        MINUS_ONLY
    }

    static NumberPattern compile(String text) {
        if (text.length() > MAX_LENGTH) {
            throw invalid("UNEXPECTED_TOKEN", text.substring(0, MAX_LENGTH), "It is far longer than any decimal.");
        }
        String upper = text.toUpperCase(Locale.ROOT);
        if (!upper.replace("MI", "").replace("PR", "").matches("[09,.GDS$]*")) {
            throw invalid("UNEXPECTED_TOKEN", text, "It can only hold 0 9 , . G D $ S MI and PR.");
        }
        String tokens =
                upper.replace("MI", "M").replace("PR", "P").replace('G', ',').replace('D', '.');
        check(text, tokens);
        Matcher parts = PARTS.matcher(tokens);
        if (!parts.matches()) {
            throw invalid("UNEXPECTED_TOKEN", text, "A sign belongs at one end, and PR comes last.");
        }
        String whole = Stream.of(parts.group(3).split(",", -1))
                .map(group -> group.isEmpty() ? group : group.substring(0, 1).repeat(group.length()))
                .collect(Collectors.joining(","));
        return new NumberPattern(
                text,
                sign(parts.group(1)),
                !parts.group(2).isEmpty(),
                whole,
                !parts.group(4).isEmpty(),
                parts.group(5).length(),
                sign(parts.group(6)),
                !parts.group(7).isEmpty());
    }

    int wholeDigits() {
        int digits = 0;
        for (int i = 0; i < whole.length(); i++) {
            digits += whole.charAt(i) == ',' ? 0 : 1;
        }
        return digits;
    }

    private static void check(String text, String tokens) {
        if (tokens.isEmpty()) {
            throw invalid("EMPTY", text, "It is empty.");
        }
        if (!finds("[09,]", tokens)) {
            throw invalid("WRONG_NUM_DIGIT", text, "It needs a 0 or a 9.");
        }
        if (finds("^[^$]*[09,][^$]*\\$", tokens)) {
            throw invalid("CUR_MUST_BEFORE_DIGIT", text, "The $ must precede the digits.");
        }
        if (finds("^[^$]*\\.[^$]*\\$", tokens)) {
            throw invalid("CUR_MUST_BEFORE_DEC", text, "The $ must precede the point.");
        }
        if (finds("(?<![09]),|,(?![09])", tokens.replaceFirst("\\..*", ""))) {
            throw invalid("CONT_THOUSANDS_SEPS", text, "A separator needs a digit on each side.");
        }
        if (finds("\\..*,", tokens)) {
            throw invalid("THOUSANDS_SEPS_MUST_BEFORE_DEC", text, "Separators cannot follow the point.");
        }
        if (finds("([.SM$P]).*\\1", tokens)) {
            throw invalid("WRONG_NUM_TOKEN", text, "The point, $, S, MI and PR can each occur once.");
        }
    }

    private static boolean finds(String regex, String tokens) {
        return Pattern.compile(regex).matcher(tokens).find();
    }

    private static Sign sign(String token) {
        return token.isEmpty() ? Sign.NONE : token.equals("S") ? Sign.PLUS_OR_MINUS : Sign.MINUS_ONLY;
    }

    private static GyreException invalid(String kind, String text, String why) {
        return new GyreException("INVALID_FORMAT." + kind, "'%s' is not a number format. %s".formatted(text, why));
    }
}
