package dev.gyre.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.math.BigDecimal;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.Period;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RowBuilderTest {
    private static final StructType PAYMENT = StructType.fromDDL("id BIGINT NOT NULL, amount DOUBLE, note STRING");

    private final RowBuilder builder = new RowBuilder(PAYMENT);

    @Test
    void everyTypeReadsBackAsItWasSet() {
        StructType schema = StructType.fromDDL("""
                a BOOLEAN, b TINYINT, c SMALLINT, d INT, e BIGINT, f FLOAT, g DOUBLE, h DECIMAL(18,2), i DECIMAL(38,1), j STRING,
                k BINARY, l DATE, m TIMESTAMP, n TIMESTAMP_NTZ, o INTERVAL DAY TO SECOND, p INTERVAL YEAR TO MONTH,
                q ARRAY<ARRAY<STRING>>, r MAP<STRING, INT>, s STRUCT<id: BIGINT, amount: DOUBLE, note: STRING>""");
        Object[] values = {
            true,
            (byte) -1,
            (short) -2,
            -3,
            Long.MIN_VALUE,
            -1.5f,
            Double.NaN,
            new BigDecimal("-9999999999999999.99"),
            new BigDecimal("-" + "9".repeat(37) + ".9"),
            "Grüße 😀",
            new byte[] {0, -1},
            LocalDate.of(1969, 12, 31),
            Instant.parse("1969-12-31T23:59:59.999999Z"),
            LocalDateTime.of(2024, 2, 29, 1, 2),
            Duration.ofMillis(-1),
            Period.of(1, 2, 0),
            Arrays.asList(List.of(), null, Arrays.asList("", null)),
            Map.of("k", 1),
            payment(1, "inner").copy()
        };
        RowBuilder all = new RowBuilder(schema);

        IntStream.range(0, values.length).forEach(i -> all.set(i, values[i]));
        assertThat(all.build().toList()).containsExactly(values);

        IntStream.range(0, values.length).forEach(all::setNull);
        assertThat(all.build().toList()).hasSize(values.length).containsOnlyNulls();
    }

    @Test
    void nullsAreKeptApartBeyondSixtyFourColumns() {
        RowBuilder wide = new RowBuilder(new StructType(IntStream.range(0, 130)
                .mapToObj(i -> new StructField("c" + i, DataType.INT))
                .toList()));
        List<Integer> values =
                IntStream.range(0, 130).mapToObj(i -> i % 7 == 1 ? null : i).toList();

        IntStream.range(0, 130).forEach(i -> wide.set(i, values.get(i)));
        assertThat(wide.build().toList()).isEqualTo(values);

        IntStream.range(0, 129).forEach(i -> wide.setInt(i, i));
        assertThatThrownBy(wide::build).hasMessageContainingAll("COLUMN_NOT_SET", "c129");
    }

    @Test
    void theLastValueOfAColumnCounts() {
        Row row = builder.setNull(2)
                .setString(2, "first")
                .setString(2, "last")
                .setDouble(1, 2)
                .setNull(1)
                .setLong(0, 1)
                .build();

        assertThat(row.toList()).containsExactly(1L, null, "last");
    }

    @Test
    void settersWidenButNeverNarrow() {
        assertThat(builder.setByte(0, (byte) -1)
                        .setFloat(1, 0.5f)
                        .setNull(2)
                        .build()
                        .toList())
                .containsExactly(-1L, 0.5, null);
        assertThatThrownBy(() -> builder.setDouble(0, 1))
                .hasMessageContainingAll("WRONG_SETTER", "id BIGINT", "Use setLong");
        assertThatThrownBy(() -> new RowBuilder(StructType.fromDDL("ts TIMESTAMP")).setLong(0, 1))
                .hasMessageContaining("Use setEpochMicros");
        assertThatThrownBy(() -> new RowBuilder(StructType.fromDDL("n TINYINT")).set(0, 128))
                .hasMessageContainingAll("OUT_OF_RANGE", "n TINYINT");
    }

    @Test
    void noValueLeaksIntoTheNextRow() {
        payment(1, "built");
        assertThatThrownBy(() -> builder.setLong(0, 2).build()).hasMessageContainingAll("COLUMN_NOT_SET", "amount");

        assertThatThrownBy(() -> builder.setDouble(1, 2).setNull(2).setNull(0))
                .hasMessageContaining("NOT_NULL_ASSERT_VIOLATION");
        assertThatThrownBy(() -> builder.setLong(0, 3).build()).hasMessageContainingAll("COLUMN_NOT_SET", "amount");
    }

    @Test
    void valuesBeyondTheirTypeOrTheLimitAreRefused() {
        RowBuilder small = new RowBuilder(StructType.fromDDL("price DECIMAL(4,2), ts TIMESTAMP, note STRING"), 256);

        assertThatThrownBy(() -> small.setDecimal(0, new BigDecimal("99.995"))).hasMessageContaining("OUT_OF_RANGE");
        assertThatThrownBy(() -> small.setDecimal(0, new BigDecimal("1E+1000000000")))
                .hasMessageContaining("OUT_OF_RANGE");
        assertThatThrownBy(() -> small.setEpochMillis(1, Long.MAX_VALUE)).hasMessageContaining("DATETIME_OVERFLOW");
        assertThatThrownBy(() -> small.setString(2, "x".repeat(240)))
                .hasMessageContainingAll("ROW_TOO_LARGE", "gyre.maxRowBytes", "note");
        assertThatThrownBy(() -> small.setInt(3, 1)).hasMessageContainingAll("INVALID_COLUMN_INDEX", "price, ts, note");
        assertThat(small.setDecimal(0, new BigDecimal("-1.005"))
                        .setEpochMillis(1, 1)
                        .setString(2, "a\uD800")
                        .build()
                        .toList())
                .containsExactly(new BigDecimal("-1.01"), Instant.ofEpochMilli(1), "a?");
    }

    private Row payment(long id, String note) {
        return builder.setLong(0, id).setDouble(1, 2.5).setString(2, note).build();
    }
}
