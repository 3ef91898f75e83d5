package dev.gyre.benchmarks.report;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Locale;
import java.util.stream.Collectors;

/** A drawing on a white ground, so that it reads on a dark page too. */
final class Svg {
    static final String GRID = "#dddddd";

    private final StringBuilder body = new StringBuilder();

    Svg(int width, int height, String title) {
        add(
                "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' font-family='sans-serif' font-size='13'>",
                width, height);
        add("<title>%s</title>", escaped(title));
        bar(0, 0, width, height, "white");
        text(width / 2.0, 24, "middle", title);
    }

    void bar(double x, double y, double width, double height, String colour) {
        add("<rect x='%.1f' y='%.1f' width='%.1f' height='%.1f' fill='%s'/>", x, y, width, height, colour);
    }

    /** The anchor is start, middle or end. */
    void text(double x, double y, String anchor, String text) {
        add("<text x='%.1f' y='%.1f' text-anchor='%s'>%s</text>", x, y, anchor, escaped(text));
    }

    /** Takes x and y by turns. */
    void line(String colour, int width, double... coordinates) {
        String points = Arrays.stream(coordinates)
                .mapToObj(value -> String.format(Locale.ROOT, "%.1f", value))
                .collect(Collectors.joining(" "));
        add("<polyline points='%s' fill='none' stroke='%s' stroke-width='%d'/>", points, colour, width);
    }

    void writeTo(Path file) throws IOException {
        Files.writeString(file, body + "</svg>\n");
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private void add(String format, Object... values) {
        body.append(String.format(Locale.ROOT, format, values)).append('\n');
    }

    private static String escaped(String text) {
        return text.replace("&", "&amp;").replace("<", "&lt;");
    }
}
