package dev.gyre.models.internal.format;

import java.util.Arrays;

/** Reads the numbers that models keep as text, and refuses those that cannot be right. */
final class Numbers {
    /** Of features or classes. It bounds the memory that a few bytes of a file can ask for. */
    static final int LARGEST_COUNT = 1 << 20;

    private Numbers() {}

    static double parse(String name, String text) {
        try {
            return Double.parseDouble(text.replace("inf", "Infinity").replace("nan", "NaN"));
        } catch (NumberFormatException e) {
            throw InvalidModel.damaged("its %s is not a number".formatted(name));
        }
    }

    /** Numbers between spaces or commas, perhaps in brackets. */
    static double[] parseAll(String name, String text) {
        return Arrays.stream(text.split("[\\[\\], ]+"))
                .filter(part -> !part.isEmpty())
                .mapToDouble(part -> parse(name, part))
                .toArray();
    }

    static int count(String name, String text) {
        return index(name, parse(name, text), LARGEST_COUNT + 1);
    }

    /** A whole number from 0 to just below the end. */
    static int index(String name, double value, int end) {
        if (!(value >= 0 && value < end && value == Math.rint(value))) {
            throw InvalidModel.damaged("its %s is %.0f, which is not from 0 to %d".formatted(name, value, end - 1));
        }
        return (int) value;
    }

    static double[] counted(String name, double[] values, int count) {
        if (values.length != count) {
            throw InvalidModel.damaged("its %s has %d values, not %d".formatted(name, values.length, count));
        }
        return values;
    }
}
