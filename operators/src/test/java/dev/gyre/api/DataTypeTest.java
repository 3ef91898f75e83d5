package dev.gyre.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class DataTypeTest {
    @Test
    void textReadsBackAsTheSameType() {
        StructType schema = new StructType()
                .add("id", DataType.BIGINT, false)
                .add(
                        "odd `name`",
                        new MapType(
                                new DecimalType(38, 38),
                                new ArrayType(new StructType().add("at", DataType.TIMESTAMP_NTZ))))
                .add("wait", new DayTimeIntervalType(DayTimeIntervalType.Unit.HOUR, DayTimeIntervalType.Unit.SECOND))
                .add(
                        "age",
                        new YearMonthIntervalType(YearMonthIntervalType.Unit.YEAR, YearMonthIntervalType.Unit.YEAR));

        assertThat(StructType.fromDDL(schema.toDDL())).isEqualTo(schema);
        assertThat(DataType.fromDDL(schema.sql())).isEqualTo(schema.asNullable());
    }

    @Test
    void nestedFieldsAreAlwaysNullable() {
        StructType strict = new StructType().add("id", DataType.INT, false);

        assertThat(new ArrayType(strict)).isEqualTo(new ArrayType(strict.asNullable()));
        assertThat(new StructField("inner", strict).dataType()).isNotEqualTo(strict);
    }

    @Test
    void exactNameWinsOverAnotherCase() {
        StructType schema = new StructType().add("ID", DataType.INT).add("id", DataType.INT);

        assertThat(Stream.of("ID", "id", "Id").map(schema::fieldIndex)).containsExactly(0, 1, 0);
    }

    @Test
    void impossibleTypesAreRefused() {
        assertThatThrownBy(() -> new DecimalType(39, 0))
                .hasMessageContaining("DECIMAL_PRECISION_EXCEEDS_MAX_PRECISION");
        assertThatThrownBy(() -> new DecimalType(2, 3)).hasMessageContaining("INVALID_DECIMAL_TYPE");
        assertThatThrownBy(() -> new DayTimeIntervalType(DayTimeIntervalType.Unit.SECOND, DayTimeIntervalType.Unit.DAY))
                .hasMessageContaining("DAY TO SECOND");
    }
}
