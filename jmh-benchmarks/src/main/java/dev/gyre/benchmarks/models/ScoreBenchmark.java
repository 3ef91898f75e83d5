package dev.gyre.benchmarks.models;

import dev.gyre.models.internal.format.Model;
import dev.gyre.models.internal.format.ModelFormats;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import ml.dmlc.xgboost4j.java.Booster;
import ml.dmlc.xgboost4j.java.XGBoost;
import ml.dmlc.xgboost4j.java.XGBoostError;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.annotations.Warmup;

/** Scores one row of the fraud model, taking 2,000 different rows by turns. Run it from the project's root. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 4, time = 1)
@Fork(1)
@SuppressWarnings("NullAway.Init")
public class ScoreBenchmark {
    private static final int FEATURES = 8;

    @Param("engine/models/src/test/resources/models/fraud")
    public String folder;

    private Model.Scorer scorer;
    private Booster booster;
    private double[][] rows;
    private float[][] floatRows;
    private int row;

    @Setup
    public void load() throws IOException, XGBoostError {
        Path model = Path.of(folder, "fraud_xgb.json");
        scorer = ModelFormats.read(Files.readAllBytes(model)).newScorer();
        booster = XGBoost.loadModel(model.toString());
        booster.setParam("nthread", 1);
        rows = Files.readAllLines(Path.of(folder, "expected.csv")).stream()
                .skip(1)
                .map(line -> Stream.of(line.split(","))
                        .skip(1)
                        .limit(FEATURES)
                        .mapToDouble(text -> text.isEmpty() ? Double.NaN : Float.parseFloat(text))
                        .toArray())
                .toArray(double[][]::new);
        floatRows = new float[rows.length][FEATURES];
        for (int i = 0; i < rows.length * FEATURES; i++) {
            floatRows[i / FEATURES][i % FEATURES] = (float) rows[i / FEATURES][i % FEATURES];
        }
    }

    @TearDown
    public void free() {
        booster.dispose();
    }

    @Benchmark
    public double gyre() {
        return scorer.score(rows[nextRow()])[0];
    }

    /** The library's call for small inputs, which builds no matrix. */
    @Benchmark
    public float xgboost4j() throws XGBoostError {
        return booster.inplace_predict(floatRows[nextRow()], 1, FEATURES, Float.NaN)[0][0];
    }

    private int nextRow() {
        row = row + 1 == rows.length ? 0 : row + 1;
        return row;
    }
}
