package dev.gyre.operators.internal.function.format;

import dev.gyre.operators.internal.DataException;
import dev.gyre.operators.internal.function.format.PatternElement.Fraction;
import dev.gyre.operators.internal.function.format.PatternElement.Localized;
import dev.gyre.operators.internal.function.format.PatternElement.Numeral;
import dev.gyre.operators.internal.function.format.PatternElement.Offset;
import dev.gyre.operators.internal.function.format.PatternElement.Section;
import dev.gyre.operators.internal.function.format.PatternElement.Sign;
import dev.gyre.operators.internal.function.format.PatternElement.Verbatim;
import dev.gyre.operators.internal.function.format.PatternElement.Words;
import dev.gyre.operators.internal.function.text.Digits;
import dev.gyre.operators.internal.function.time.CalendarNames;
import dev.gyre.operators.internal.row.Slice;
import java.text.SimpleDateFormat;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;

/** Turns the text of a datetime pattern into its elements. The letters are Java's, less those that Spark refuses. */
final class PatternCompiler {
    private static final List<String> ERAS = List.of("BC", "AD");
    private static final List<String> FULL_ERAS = List.of("Before Christ", "Anno Domini");
    private static final List<String> QUARTERS = List.of("Q1", "Q2", "Q3", "Q4");
    private static final List<String> FULL_QUARTERS =
            List.of("1st quarter", "2nd quarter", "3rd quarter", "4th quarter");
    private static final int FULL = 4;
    private static final int MAX_YEAR_LETTERS = 6;
    private static final int MAX_SECTIONS = 100;

    private final String pattern;
    private final boolean parsing;
    private final boolean hasEra;
    private int at;

    private PatternCompiler(String pattern, boolean parsing) {
        this.pattern = pattern;
        this.parsing = parsing;
        hasEra = pattern.replaceAll("'[^']*'", "").contains("G");
    }

    static PatternElement compile(String pattern, boolean parsing) {
        return new PatternCompiler(pattern, parsing).section(0);
    }

    private Section section(int depth) {
        if (depth > MAX_SECTIONS) {
            throw unknown("Its optional sections are nested too deeply.");
        }
        List<PatternElement> elements = new ArrayList<>();
        while (at < pattern.length()) {
            int character = pattern.codePointAt(at);
            at += Character.charCount(character);
            if (character == ']' && depth > 0) {
                break;
            }
            elements.add(
                    switch (character) {
                        case '[' -> section(depth + 1);
                        case '\'' -> quoted();
                        case ']', '{', '}', '#' -> throw unknown("Put '%c' in single quotes.".formatted(character));
                        default ->
                            character < 0x80 && Character.isLetter(character)
                                    ? letters((char) character)
                                    : new Verbatim(Slice.of(Character.toString(character)));
                    });
        }
        reserveDigits(elements);
        return new Section(List.copyOf(elements), depth > 0);
    }

    private static void reserveDigits(List<PatternElement> elements) {
        int reserved = 0;
        for (int i = elements.size() - 1; i >= 0; i--) {
            if (elements.get(i) instanceof Numeral numeral) {
                elements.set(
                        i,
                        new Numeral(numeral.field(), numeral.minWidth(), numeral.maxWidth(), numeral.sign(), reserved));
                reserved = numeral.isFixed() ? reserved + numeral.maxWidth() : 0;
            } else {
                reserved = 0;
            }
        }
    }

    private Verbatim quoted() {
        int end = pattern.indexOf('\'', at);
        while (end >= 0 && pattern.startsWith("''", end)) {
            end = pattern.indexOf('\'', end + 2);
        }
        if (end < 0) {
            throw unknown("A quote is not closed.");
        }
        String text = end == at ? "'" : pattern.substring(at, end).replace("''", "'");
        at = end + 1;
        return new Verbatim(Slice.of(text));
    }

    private PatternElement letters(char letter) {
        int start = at - 1;
        while (at < pattern.length() && pattern.charAt(at) == letter) {
            at++;
        }
        int count = at - start;
        DateTimeFormatter formatter = check(letter, count);
        return switch (letter) {
            case 'G' -> words(PatternField.ERA, count == FULL ? FULL_ERAS : ERAS);
            case 'y' -> year(hasEra ? PatternField.YEAR_OF_ERA : PatternField.YEAR, count);
            case 'Q', 'q' ->
                count <= 2
                        ? numeral(PatternField.QUARTER, count)
                        : words(PatternField.QUARTER, count == FULL ? FULL_QUARTERS : QUARTERS);
            case 'M', 'L' ->
                count <= 2
                        ? numeral(PatternField.MONTH, count)
                        : new Words(
                                PatternField.MONTH, count == FULL ? CalendarNames.MONTHS : CalendarNames.SHORT_MONTHS);
            case 'D' ->
                count == 1
                        ? numeral(PatternField.DAY_OF_YEAR, 1)
                        : new Numeral(PatternField.DAY_OF_YEAR, count, 3, Sign.NEVER, 0);
            case 'd' -> numeral(PatternField.DAY_OF_MONTH, count);
            case 'E' ->
                new Words(PatternField.DAY_OF_WEEK, count == FULL ? CalendarNames.DAYS : CalendarNames.SHORT_DAYS);
            case 'F' -> numeral(PatternField.ALIGNED_DAY_OF_WEEK, count);
            case 'a' -> words(PatternField.HALF_OF_DAY, List.of("AM", "PM"));
            case 'H' -> numeral(PatternField.HOUR, count);
            case 'k' -> numeral(PatternField.CLOCK_HOUR, count);
            case 'K' -> numeral(PatternField.HOUR_OF_HALF, count);
            case 'h' -> numeral(PatternField.CLOCK_HOUR_OF_HALF, count);
            case 'm' -> numeral(PatternField.MINUTE, count);
            case 's' -> numeral(PatternField.SECOND, count);
            case 'S' -> new Fraction(count);
            case 'X', 'x' -> offset(count, letter == 'X');
            case 'Z' -> count < FULL ? offset(2, false) : count == FULL ? new Localized(formatter) : offset(5, true);
            default -> new Localized(formatter);
        };
    }

    /** Refuses what Spark or Java does not know, and gives Java's formatter of the letters. */
    private DateTimeFormatter check(char letter, int count) {
        if ("YWwuec".indexOf(letter) >= 0) {
            throw DataException.about(
                    "INCONSISTENT_BEHAVIOR_CROSS_VERSION.DATETIME_WEEK_BASED_PATTERN",
                    "The datetime pattern {} has the week-based letter '%c'. Use yyyy for the year, or extract(WEEK FROM ...)."
                            .formatted(letter),
                    pattern);
        }
        if ("AnNp".indexOf(letter) >= 0 || (parsing && "EFqQ".indexOf(letter) >= 0)) {
            throw invalid(
                    "ILLEGAL_CHARACTER",
                    "The letter '%c' cannot be used%s.".formatted(letter, parsing ? " for parsing" : ""));
        }
        if (("GMLEQq".indexOf(letter) >= 0 && count > FULL) || (letter == 'y' && count > MAX_YEAR_LETTERS)) {
            throw invalid("LENGTH", "It has too many of the letter '%c'.".formatted(letter));
        }
        try {
            return new DateTimeFormatterBuilder()
                    .parseCaseInsensitive()
                    .appendPattern(String.valueOf(letter).repeat(count))
                    .toFormatter(Locale.US);
        } catch (IllegalArgumentException e) {
            throw unknown(e.getMessage() + ". Put letters that stand for themselves in single quotes.");
        }
    }

    private static Numeral year(PatternField field, int count) {
        return count == 2
                ? numeral(field, 2)
                : new Numeral(
                        field,
                        count,
                        Digits.MAX_IN_LONG,
                        count < FULL ? Sign.IF_NEGATIVE : Sign.IF_NEGATIVE_OR_WIDE,
                        0);
    }

    private static Numeral numeral(PatternField field, int count) {
        return count == 1
                ? new Numeral(field, 1, Digits.MAX_IN_LONG, Sign.IF_NEGATIVE, 0)
                : new Numeral(field, count, count, Sign.NEVER, 0);
    }

    private static Words words(PatternField field, List<String> words) {
        return new Words(field, words.stream().map(Slice::of).toList());
    }

    private static Offset offset(int count, boolean zeroIsZ) {
        return new Offset(count == 1 ? 1 : 2, count < FULL ? 2 : 3, count == 3 || count == 5, zeroIsZ);
    }

    /** Spark has a condition of its own for patterns that only its old formatter knew. */
    private DataException unknown(String why) {
        try {
            new SimpleDateFormat(pattern, Locale.US);
        } catch (IllegalArgumentException e) {
            return invalid("WITH_SUGGESTION", why);
        }
        return DataException.about(
                "INCONSISTENT_BEHAVIOR_CROSS_VERSION.DATETIME_PATTERN_RECOGNITION",
                "{} is no longer a datetime pattern. " + why,
                pattern);
    }

    private DataException invalid(String kind, String why) {
        return DataException.about("INVALID_DATETIME_PATTERN." + kind, "{} is not a datetime pattern. " + why, pattern);
    }
}
