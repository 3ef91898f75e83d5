package dev.gyre.operators.internal.function.pattern;

import dev.gyre.operators.internal.DataException;
import dev.gyre.operators.internal.function.text.Bytes;
import dev.gyre.operators.internal.function.text.Steps;
import dev.gyre.operators.internal.function.text.Utf8;
import dev.gyre.operators.internal.row.Slice;
import java.util.ArrayList;
import java.util.List;

/**
 * A compiled {@code LIKE} pattern. The parts between its percent signs each match a fixed number of characters, so the
 * leftmost match of each is the best, and nothing is ever tried twice. A part with {@code _} may still be tried at every
 * place, so the work is counted.
 */
final class LikePattern {
    /** Some bytes, and then so many characters of any kind. */
    private record Run(Slice literal, int wildcards) {}

    /** What lies between two percent signs. */
    private record Part(List<Run> runs, int characters) {
        /** The end of a match that starts at {@code from}, or {@link Bytes#NOT_FOUND}. */
        int matchAt(Slice text, int from, Steps steps) {
            int at = from;
            for (int i = 0; i < runs.size(); i++) {
                Run run = runs.get(i);
                steps.take((long) run.literal.length() + run.wildcards);
                if (!Bytes.matchesAt(text, at, run.literal)) {
                    return Bytes.NOT_FOUND;
                }
                at += run.literal.length();
                for (int skipped = 0; skipped < run.wildcards; skipped++) {
                    if (at == text.length()) {
                        return Bytes.NOT_FOUND;
                    }
                    at = Utf8.next(text, at);
                }
            }
            return at;
        }

        /** The end of the first match at or after {@code from}, or {@link Bytes#NOT_FOUND}. */
        int find(Slice text, int from, Steps steps) {
            Slice first = runs.get(0).literal;
            int start = Bytes.indexOf(text, first, from);
            while (start != Bytes.NOT_FOUND) {
                int end = matchAt(text, start, steps);
                if (end != Bytes.NOT_FOUND || start == text.length()) {
                    return end;
                }
                start = Bytes.indexOf(text, first, Utf8.next(text, start));
            }
            return Bytes.NOT_FOUND;
        }

        boolean matchesEnd(Slice text, int notBefore, Steps steps) {
            int start = text.length();
            for (int i = 0; i < characters && start > notBefore; i++) {
                start = Utf8.previous(text, start);
            }
            return start >= notBefore && matchAt(text, start, steps) == text.length();
        }
    }

    private final List<Part> parts = new ArrayList<>();

    LikePattern(String pattern, int escape) {
        PartBuilder part = new PartBuilder();
        int[] characters = pattern.codePoints().toArray();
        int at = 0;
        while (at < characters.length) {
            int character = characters[at++];
            if (character == escape) {
                part.addLiteral(escaped(characters, at++, pattern));
            } else if (character == '_') {
                part.addWildcard();
            } else if (character == '%') {
                parts.add(part.build());
                part = new PartBuilder();
            } else {
                part.addLiteral(character);
            }
        }
        parts.add(part.build());
    }

    boolean matches(Slice text, Steps steps) {
        int last = parts.size() - 1;
        int at = parts.get(0).matchAt(text, 0, steps.reset());
        if (last == 0) {
            return at == text.length();
        }
        for (int i = 1; i < last && at != Bytes.NOT_FOUND; i++) {
            at = parts.get(i).find(text, at, steps);
        }
        return at != Bytes.NOT_FOUND && parts.get(last).matchesEnd(text, at, steps);
    }

    private static int escaped(int[] characters, int at, String pattern) {
        if (at == characters.length) {
            throw DataException.about(
                    "INVALID_FORMAT.ESC_AT_THE_END",
                    "The pattern {} ends with its escape character. Double it to match it.",
                    pattern);
        }
        int character = characters[at];
        if (character != '_' && character != '%' && character != characters[at - 1]) {
            throw DataException.about(
                    "INVALID_FORMAT.ESC_IN_THE_MIDDLE",
                    "In the pattern {}, the escape character can only precede _, % or itself.",
                    pattern);
        }
        return character;
    }

    private static final class PartBuilder {
        private final List<Run> runs = new ArrayList<>();
        private final StringBuilder literal = new StringBuilder();
        private int wildcards;
        private int characters;

        void addLiteral(int character) {
            if (wildcards > 0) {
                endRun();
            }
            literal.appendCodePoint(character);
            characters++;
        }

        void addWildcard() {
            wildcards++;
            characters++;
        }

        Part build() {
            endRun();
            return new Part(List.copyOf(runs), characters);
        }

        private void endRun() {
            runs.add(new Run(Slice.of(literal.toString()), wildcards));
            literal.setLength(0);
            wildcards = 0;
        }
    }
}
