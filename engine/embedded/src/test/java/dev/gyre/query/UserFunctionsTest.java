package dev.gyre.query;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gyre.DataFrame;
import dev.gyre.Gyre;
import dev.gyre.api.DataType;
import dev.gyre.api.Row;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class UserFunctionsTest {
    private static final String PAYMENTS =
            " FROM VALUES (1, 20.5, 'PT'), (2, 300.0, 'DE'), (3, NULL, NULL) AS payments(id, amount, country) ORDER BY id";

    private final Gyre gyre = Gyre.create();

    record Risk(String level, double score) {}

    @AfterEach
    void close() {
        gyre.close();
    }

    @Test
    void boxedFunctionsSeeNulls() {
        gyre.udf()
                .register("region", (String country) -> country == null ? "unknown" : "EU-" + country, DataType.STRING);
        gyre.udf().register("label", (Integer id, BigDecimal amount) -> id + ":" + amount, DataType.STRING);

        assertThat(column("REGION(country)")).containsExactly("EU-PT", "EU-DE", "unknown");
        assertThat(column("label(id, amount)")).containsExactly("1:20.5", "2:300.0", "3:null");
    }

    @Test
    void argumentsKeepTheirOrderAtEveryArity() {
        gyre.udf().register("f0", () -> "", DataType.STRING);
        gyre.udf().register("f3", (a, b, c) -> "" + a + b + c, DataType.STRING);
        gyre.udf().register("f4", (a, b, c, d) -> "" + a + b + c + d, DataType.STRING);
        gyre.udf().register("f5", (a, b, c, d, e) -> "" + a + b + c + d + e, DataType.STRING);
        gyre.udf().register("f6", (a, b, c, d, e, f) -> "" + a + b + c + d + e + f, DataType.STRING);

        assertThat(column("array(f0(), f3(1, 2, 3), f4(1, 2, 3, 4), f5(1, 2, 3, 4, 5), f6(1, 2, 3, 4, 5, 6))"))
                .containsOnly(List.of("", "123", "1234", "12345", "123456"));
    }

    @Test
    void primitiveFunctionsCastTheirArgumentsAndSkipNulls() {
        gyre.udf().register("fee", (double amount) -> amount / 2);
        gyre.udf().register("less", (double amount, double off) -> amount - off);
        gyre.udf().register("large", (double amount) -> amount > 100);
        gyre.udf().register("next", (long id) -> id + 1);
        gyre.udf().register("minus", (long a, long b) -> a - b);
        gyre.udf().register("odd", (long id) -> id % 2 == 1);

        assertThat(column("less(fee(amount), id)")).containsExactly(9.25, 148.0, null);
        assertThat(column("large(amount)")).containsExactly(false, true, null);
        assertThat(column("minus(next(id), 5)")).containsExactly(-3L, -2L, -1L);
        assertThat(column("odd(id)")).containsExactly(true, false, true);
    }

    @Test
    void declaredParametersComeAsARow() {
        String parameters = "id BIGINT, amount DOUBLE";
        gyre.udf()
                .registerDouble(
                        "weighted", parameters, row -> row.isNullAt(1) ? -1 : row.getLong(0) * row.getDouble("amount"));
        gyre.udf().registerLong("tenfold", parameters, row -> 10 * row.getLong(0));
        gyre.udf().registerBoolean("missing", parameters, row -> row.isNullAt(1));
        gyre.udf()
                .register(
                        "risk",
                        parameters,
                        row -> row.isNullAt(1) ? null : new Risk("low", row.getDouble(1)),
                        DataType.fromDDL("STRUCT<score: DOUBLE, level: STRING>"));

        assertThat(column("weighted(id, amount)")).containsExactly(20.5, 600.0, -1.0);
        assertThat(column("tenfold(id, amount)")).containsExactly(10L, 20L, 30L);
        assertThat(column("missing(id, amount)")).containsExactly(false, false, true);
        assertThat(column("risk(id, amount).score")).containsExactly(20.5, 300.0, null);
    }

    @Test
    void rowOfArgumentsExpiresAfterTheCall() {
        AtomicReference<Row> kept = new AtomicReference<>();
        gyre.udf().registerBoolean("keep", "id INT", row -> kept.getAndSet(row) == null);

        column("keep(id)");

        assertThatThrownBy(() -> kept.get().getInt(0)).hasMessageContaining("STALE_ROW");
    }

    @Test
    void failureNamesTheCallItsValuesAndItsCause() {
        IOException cause = new IOException("no rate");
        gyre.udf()
                .register(
                        "rate",
                        (String country) -> {
                            throw cause;
                        },
                        DataType.DOUBLE);

        assertThatThrownBy(() -> column("rate(country)"))
                .hasMessageContainingAll("FAILED_EXECUTE_UDF", "The expression is rate(", "'PT'", "no rate")
                .hasRootCause(cause);
    }

    @Test
    void misuseIsRefusedWithItsCure() {
        gyre.udf().register("boxed", (Long id) -> id, DataType.BIGINT);
        gyre.udf().register("wrong", (Integer id) -> "text", DataType.BIGINT);
        gyre.udf().register("fee", (double amount) -> amount);

        assertThatThrownBy(() -> column("boxed(id)"))
                .hasMessageContainingAll("FAILED_EXECUTE_UDF", "Cast each argument");
        assertThatThrownBy(() -> column("wrong(id)"))
                .hasMessageContaining("java.lang.String cannot be stored as BIGINT");
        assertThatThrownBy(() -> column("fee(id, id)")).hasMessageContainingAll("WRONG_NUM_ARGS", "takes 1 argument");
        assertThatThrownBy(() -> column("fee(array(id))")).hasMessageContainingAll("UNEXPECTED_INPUT_TYPE", "DOUBLE");
        assertThatThrownBy(() -> column("feee(id)")).hasMessageContainingAll("UNRESOLVED_ROUTINE", "Did you mean fee?");
        assertThatThrownBy(() -> gyre.udf().register("AND", (long id) -> id))
                .hasMessageContaining("INVALID_FUNCTION_NAME");
        assertThatThrownBy(() -> gyre.udf().register("", (long id) -> id))
                .hasMessageContaining("INVALID_FUNCTION_NAME");
    }

    @Test
    void equalCallsRunOnceForEachRowUnlessTheyMayVary() {
        AtomicInteger calls = new AtomicInteger();
        gyre.udf().register("same", (long id) -> (long) calls.incrementAndGet());
        gyre.udf().nondeterministic().register("varying", (long id) -> (long) calls.incrementAndGet());

        assertThat(column("same(0) + same(0)")).containsExactly(2L, 4L, 6L);
        assertThat(column("varying(id) - varying(id)")).containsOnly(-1L);
        assertThat(calls).hasValue(9);
        assertThat(column("varying(id) BETWEEN 10 AND 11")).containsExactly(true, true, false);
    }

    @Test
    void hidesABuiltInOnlyFromLaterQueriesOfTheSameInstance() {
        DataFrame earlier = gyre.sql("SELECT abs(-2L)");
        gyre.udf().register("abs", (long value) -> 0L);

        assertThat(column("abs(-2L)")).containsOnly(0L);
        assertThat(earlier.collectAsList().get(0).getLong(0)).isEqualTo(2);
        try (Gyre other = Gyre.create()) {
            assertThat(other.sql("SELECT abs(-2L)").collectAsList().get(0).getLong(0))
                    .isEqualTo(2);
        }
    }

    private List<Object> column(String expression) {
        return gyre.sql("SELECT " + expression + PAYMENTS).collectAsList().stream()
                .map(row -> row.get(0))
                .toList();
    }
}
