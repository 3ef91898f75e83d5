package dev.gyre.benchmarks.report;

import static java.util.Objects.requireNonNull;

import dev.gyre.benchmarks.harness.Percentiles;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** Prints the medians of a comparison's results, and draws their charts into the same folder. */
public final class Report {
    private static final List<String> COLOURS =
            List.of("#0072b2", "#56b4e9", "#009e73", "#d55e00", "#e69f00", "#cc79a7", "#000000", "#888888");
    private static final int WIDTH = 800;
    private static final int TOP = 45;

    private final Results results;
    private final Path folder;

    private Report(Results results, Path folder) {
        this.results = results;
        this.folder = folder;
    }

    public static void main(String[] args) throws IOException {
        Path file = Path.of(args[0]).toAbsolutePath();
        Report report = new Report(new Results(Files.readAllLines(file)), requireNonNull(file.getParent()));
        for (String workload : report.results.workloads("thr")) {
            report.print("thr", workload, List.of("records_per_s", "bytes_per_record", "first_output_ms"));
            report.drawThroughput(workload);
        }
        for (String workload : report.results.workloads("lat")) {
            report.print("lat", workload, List.of("p50", "p99", "p99.9", "p99.99", "max"));
            report.drawLatency(workload);
        }
    }

    private void print(String mode, String workload, List<String> figures) {
        System.out.printf(
                "%n| %s %s | %s |%n|%s%n",
                mode, workload, String.join(" | ", figures), " --- |".repeat(figures.size() + 1));
        for (String contender : results.medians(mode, workload, figures.get(0)).keySet()) {
            String row = figures.stream()
                    .map(figure -> requireNonNull(
                                    results.medians(mode, workload, figure).get(contender))
                            .get(0))
                    .map(value -> String.format(Locale.ROOT, value < 100 ? "%.2f" : "%,.0f", value))
                    .collect(Collectors.joining(" | "));
            System.out.printf("| %s | %s |%n", contender, row);
        }
    }

    private void drawThroughput(String workload) throws IOException {
        Map<String, List<Double>> rates = results.medians("thr", workload, "records_per_s");
        double most =
                rates.values().stream().mapToDouble(rate -> rate.get(0)).max().orElseThrow();
        Svg svg = new Svg(WIDTH, TOP + 30 * rates.size() + 10, "Workload " + workload + ": million rows a second");
        int y = TOP;
        for (Map.Entry<String, List<Double>> rate : rates.entrySet()) {
            double length = 590 * rate.getValue().get(0) / most;
            svg.text(130, y + 15, "end", rate.getKey());
            svg.bar(140, y, length, 22, colourOf(rate.getKey()));
            svg.text(
                    146 + length,
                    y + 15,
                    "start",
                    String.format(Locale.ROOT, "%.2f", rate.getValue().get(0) / 1e6));
            y += 30;
        }
        svg.writeTo(folder.resolve("throughput-" + workload + ".svg"));
    }

    /** Both axes are logarithmic: one step is one more nine, or ten times the latency, from 0.1 µs to 10 s. */
    private void drawLatency(String workload) throws IOException {
        Svg svg = new Svg(WIDTH, 450, "Workload " + workload + ": latency by percentile, from the intended send");
        List<String> times = List.of("0.1 µs", "1 µs", "10 µs", "100 µs", "1 ms", "10 ms", "100 ms", "1 s", "10 s");
        for (int decade = 0; decade < times.size(); decade++) {
            double y = yOf(Math.pow(10, decade - 1));
            svg.line(Svg.GRID, 1, xOf(0.5), y, xOf(1e-5), y);
            svg.text(xOf(0.5) - 8, y + 4, "end", times.get(decade));
        }
        for (String percentile : List.of("50", "90", "99", "99.9", "99.99", "99.999")) {
            double x = xOf(1 - Double.parseDouble(percentile) / 100);
            svg.line(Svg.GRID, 1, x, yOf(0.1), x, TOP);
            svg.text(x, yOf(0.1) + 20, "middle", percentile + "%");
        }
        int legendY = TOP;
        for (Map.Entry<String, List<Double>> curve :
                results.medians("lat", workload, "curve").entrySet()) {
            double[] points = new double[2 * Percentiles.POINTS];
            for (int point = 0; point < Percentiles.POINTS; point++) {
                points[2 * point] = xOf(Percentiles.tail(point));
                points[2 * point + 1] = yOf(curve.getValue().get(point));
            }
            svg.line(colourOf(curve.getKey()), 2, points);
            svg.bar(660, legendY, 14, 14, colourOf(curve.getKey()));
            svg.text(680, legendY + 12, "start", curve.getKey());
            legendY += 22;
        }
        svg.writeTo(folder.resolve("latency-" + workload + ".svg"));
    }

    private static double xOf(double tail) {
        return 70 + 120 * Math.log10(0.5 / tail);
    }

    private static double yOf(double micros) {
        return TOP + 45 * (7 - Math.min(7, Math.log10(Math.max(0.1, micros))));
    }

    private String colourOf(String contender) {
        return COLOURS.get(results.contenders().indexOf(contender) % COLOURS.size());
    }
}
