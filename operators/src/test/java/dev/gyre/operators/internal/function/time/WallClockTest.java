package dev.gyre.operators.internal.function.time;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gyre.api.DayTimeIntervalType;
import dev.gyre.api.StructType;
import dev.gyre.operators.internal.RejectedRows;
import dev.gyre.operators.internal.RowContext;
import dev.gyre.operators.internal.Settings;
import dev.gyre.operators.internal.codegen.Evaluator;
import dev.gyre.operators.internal.codegen.ExpressionCompiler;
import dev.gyre.operators.internal.expression.ColumnRef;
import dev.gyre.operators.internal.expression.Expression;
import dev.gyre.operators.internal.expression.Literal;
import dev.gyre.operators.internal.function.FunctionRegistry;
import dev.gyre.operators.internal.row.Value;
import dev.gyre.operators.internal.row.Values;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The recorded cases all run in UTC. This holds the functions against {@code java.time} where clocks change. */
class WallClockTest {
    private static final StructType SCHEMA = StructType.fromDDL("a TIMESTAMP, b TIMESTAMP, n INT");
    private static final Expression A = ColumnRef.of(SCHEMA, 0);
    private static final Expression B = ColumnRef.of(SCHEMA, 1);
    private static final Expression N = ColumnRef.of(SCHEMA, 2);

    private final Random random = new Random(4);

    private interface Model {
        Object apply(ZonedDateTime a, ZonedDateTime b, int n);
    }

    @ParameterizedTest
    @ValueSource(strings = {"America/New_York", "America/Sao_Paulo", "Australia/Lord_Howe"})
    void functionsFollowTheSessionsZone(ZoneId zone) {
        check(zone, (a, b, n) -> a.getHour(), "hour", A);
        check(zone, (a, b, n) -> a.getDayOfMonth(), "day", A);
        check(zone, (a, b, n) -> a.truncatedTo(ChronoUnit.HOURS).toInstant(), "date_trunc", Literal.of("hour"), A);
        check(zone, (a, b, n) -> a.truncatedTo(ChronoUnit.DAYS).toInstant(), "date_trunc", Literal.of("day"), A);
        check(
                zone,
                (a, b, n) -> a.plusDays(n / 24).plusHours(n % 24).toInstant(),
                "timestampadd",
                Literal.of("HOUR"),
                N,
                A);
        check(zone, (a, b, n) -> a.plusMonths(n).toInstant(), "timestampadd", Literal.of("MONTH"), N, A);
        check(zone, (a, b, n) -> Duration.between(b.toLocalDateTime(), a.toLocalDateTime()), "-", A, B);
        check(
                zone,
                (a, b, n) -> ChronoUnit.MONTHS.between(a.toLocalDateTime(), b.toLocalDateTime()),
                "timestampdiff",
                Literal.of("MONTH"),
                A,
                B);
        Literal day = new Literal(Duration.ofDays(1), DayTimeIntervalType.DAY_TO_SECOND);
        if (!zone.getId().endsWith("Paulo")) { // Its midnights were skipped or repeated.
            check(zone, (a, b, n) -> a.toLocalDate().atStartOfDay(zone).toInstant(), "time_bucket", day, A);
        }
    }

    private void check(ZoneId zone, Model model, String function, Expression... arguments) {
        Settings settings = new Settings(zone, Map.of());
        Expression call = new FunctionRegistry(settings).resolve(function, arguments);
        Evaluator evaluator =
                new ExpressionCompiler(settings).evaluator(call).create(new RowContext(1, RejectedRows.FAIL));
        for (int i = 0; i < 1_000; i++) {
            ZonedDateTime a = nearAChange(zone);
            ZonedDateTime b = nearAChange(zone);
            int n = random.nextInt(-60, 60);

            Value actual = evaluator.evaluate(Values.row(SCHEMA, List.of(a, b, n)));

            assertThat(actual.getObject())
                    .as("%s of %s, %s, %d", call.sql(), a, b, n)
                    .isEqualTo(model.apply(a, b, n));
        }
    }

    private ZonedDateTime nearAChange(ZoneId zone) {
        Instant change = zone.getRules()
                .nextTransition(Instant.ofEpochSecond(random.nextLong(600_000_000, 1_500_000_000)))
                .getInstant();
        return change.plusSeconds(900L * random.nextInt(-120, 120)).atZone(zone);
    }
}
