package dev.gyre.benchmarks.expression;

import dev.gyre.api.DataType;
import dev.gyre.api.StructType;
import dev.gyre.operators.internal.Operator;
import dev.gyre.operators.internal.RejectedRows;
import dev.gyre.operators.internal.RowContext;
import dev.gyre.operators.internal.Settings;
import dev.gyre.operators.internal.codegen.ExpressionCompiler;
import dev.gyre.operators.internal.codegen.Step;
import dev.gyre.operators.internal.expression.ColumnRef;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Literal;
import dev.gyre.operators.internal.function.Coercion;
import dev.gyre.operators.internal.function.FunctionRegistry;
import dev.gyre.operators.internal.function.UnboundLambda;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.Values;
import java.math.BigDecimal;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** The time for one row through a fused run of filters and projections. Add {@code -prof gc} to see that it allocates nothing. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Fork(1)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
@SuppressWarnings("NullAway.Init")
public class FusedRunBenchmark {
    private static final int ROWS = 1_024;
    private static final int FEATURES = 50;
    private static final int RULES = 200;
    private static final StructType PAYMENT = StructType.fromDDL(
            "id BIGINT, amount DOUBLE, usual DOUBLE, price DECIMAL(10,2), country STRING, quantity STRING, sizes ARRAY<INT>");

    /** What is computed. */
    public enum Query {
        NUMBERS,
        DECIMALS,
        TEXT,
        LAMBDAS,
        RULES
    }

    @Param
    public Query query;

    private final FunctionRegistry functions = new FunctionRegistry(Settings.DEFAULT);
    private final BinaryRow[] rows = new BinaryRow[ROWS];
    private Operator run;
    private long checksum;

    @Setup
    public void compile() {
        Random random = new Random(1);
        List<String> countries = List.of("PT", "DE", "US", "BR");
        for (int i = 0; i < ROWS; i++) {
            rows[i] = Values.row(
                    PAYMENT,
                    List.of(
                            i,
                            random.nextDouble(1_000),
                            random.nextDouble(10, 300),
                            BigDecimal.valueOf(random.nextInt(100_000), 2),
                            countries.get(random.nextInt(countries.size())),
                            Integer.toString(random.nextInt(500)),
                            random.ints(5, 0, 50).boxed().toList()));
        }
        run = new ExpressionCompiler(Settings.DEFAULT)
                .fuse(PAYMENT, steps())
                .create(new RowContext(1, RejectedRows.FAIL), row -> checksum += row.getLong(0));
    }

    @Benchmark
    @OperationsPerInvocation(ROWS)
    public long row() {
        for (BinaryRow row : rows) {
            run.onRow(row);
        }
        return checksum;
    }

    private List<Step> steps() {
        Step positive = new Step.Where(call(">", column("amount"), Literal.of(0)));
        return switch (query) {
            case NUMBERS ->
                List.of(
                        positive,
                        select(
                                column("id"),
                                call("/", column("amount"), column("usual")),
                                call(">", column("amount"), call("*", Literal.of(5), column("usual")))));
            case DECIMALS ->
                List.of(
                        positive,
                        select(
                                call(
                                        "round",
                                        call("*", column("price"), Literal.of(new BigDecimal("1.0825"))),
                                        Literal.of(2)),
                                call("/", column("price"), Literal.of(12))));
            case TEXT ->
                List.of(
                        positive,
                        select(
                                Coercion.cast(column("quantity"), DataType.INT),
                                Coercion.cast(column("price"), DataType.STRING),
                                call(
                                        "if",
                                        call("in", column("country"), Literal.of("PT"), Literal.of("DE")),
                                        Literal.of("home"),
                                        column("country"))));
            case LAMBDAS ->
                List.of(
                        positive,
                        select(functions.resolve(
                                "filter",
                                List.of(column("sizes")),
                                List.of(new UnboundLambda(
                                        List.of("size"), size -> call(">", size.get(0), Literal.of(20)))))));
            case RULES -> rules();
        };
    }

    /** Fifty features, and a score that counts which of two hundred rules over them hold. */
    private List<Step> rules() {
        List<Expression> features = IntStream.range(0, FEATURES)
                .mapToObj(i -> call("-", call("*", column("amount"), Literal.of(i)), column("usual")))
                .toList();
        IntFunction<Expression> feature = i -> new ColumnRef(i % FEATURES, "feature", DataType.DOUBLE, true);
        Expression score = IntStream.range(0, RULES)
                .mapToObj(i -> call(
                        "and",
                        call(">", feature.apply(i), Literal.of(100 * i)),
                        call("<", feature.apply(i + 1), feature.apply(i + 9))))
                .map(rule -> call("if", rule, Literal.of(1), Literal.of(0)))
                .reduce((sum, points) -> call("+", sum, points))
                .orElseThrow();
        return List.of(new Step.Select(features), select(score));
    }

    private static Step select(Expression... columns) {
        return new Step.Select(List.of(columns));
    }

    private static Expression column(String name) {
        return ColumnRef.of(PAYMENT, PAYMENT.fieldIndex(name));
    }

    private Expression call(String name, Expression... arguments) {
        return functions.resolve(name, arguments);
    }
}
