package dev.gyre.benchmarks.report;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** The lines {@code RESULT contender mode workload name=value ...} of a comparison. A figure is the median of its rounds. */
final class Results {
    private final List<Line> lines;

    private record Line(String contender, String mode, String workload, Map<String, String> figures) {}

    /** Runs that gave wrong output do not count. */
    Results(List<String> text) {
        lines = text.stream()
                .filter(line -> line.startsWith("RESULT ") && line.contains("checksum=ok"))
                .map(Results::parse)
                .toList();
    }

    private static Line parse(String line) {
        List<String> words = List.of(line.split(" +", -1));
        Map<String, String> figures = new HashMap<>();
        words.stream()
                .filter(word -> word.contains("="))
                .forEach(word ->
                        figures.put(word.substring(0, word.indexOf('=')), word.substring(word.indexOf('=') + 1)));
        return new Line(words.get(1), words.get(2), words.get(3), figures);
    }

    List<String> contenders() {
        return lines.stream().map(Line::contender).distinct().toList();
    }

    List<String> workloads(String mode) {
        return lines.stream()
                .filter(line -> line.mode.equals(mode))
                .map(Line::workload)
                .distinct()
                .toList();
    }

    /** By contender, the medians of a figure, which is one number or several with commas between them. */
    Map<String, List<Double>> medians(String mode, String workload, String figure) {
        Map<String, List<Double>> medians = new LinkedHashMap<>();
        for (String contender : contenders()) {
            List<String[]> rounds = lines.stream()
                    .filter(line -> line.contender.equals(contender)
                            && line.mode.equals(mode)
                            && line.workload.equals(workload))
                    .map(line ->
                            requireNonNull(line.figures.get(figure), figure).split(",", -1))
                    .toList();
            if (!rounds.isEmpty()) {
                medians.put(
                        contender,
                        IntStream.range(0, rounds.get(0).length)
                                .mapToObj(index -> median(rounds, index))
                                .toList());
            }
        }
        return medians;
    }

    private static double median(List<String[]> rounds, int index) {
        double[] sorted = rounds.stream()
                .mapToDouble(round -> Double.parseDouble(round[index]))
                .sorted()
                .toArray();
        return (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2;
    }
}
