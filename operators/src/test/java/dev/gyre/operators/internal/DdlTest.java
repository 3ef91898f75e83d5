package dev.gyre.operators.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gyre.api.ArrayType;
import dev.gyre.api.DataType;
import dev.gyre.api.StructType;
import dev.gyre.api.YearMonthIntervalType;
import org.junit.jupiter.api.Test;

class DdlTest {
    @Test
    void readsEveryKindOfType() {
        StructType schema = StructType.fromDDL("""
                id long NOT NULL COMMENT 'it\\'s', `a``b` varchar(3), price: DEC(9, 2), wait interval hour to second,
                timestamp timestamp, tags map<string,array<struct<x:int, y double>>>""");

        assertThat(schema.toDDL())
                .isEqualTo("id BIGINT NOT NULL,`a``b` STRING,price DECIMAL(9,2),wait INTERVAL HOUR TO SECOND,"
                        + "timestamp TIMESTAMP,tags MAP<STRING, ARRAY<STRUCT<x: INT, y: DOUBLE>>>");
        assertThat(StructType.fromDDL(schema.toDDL())).isEqualTo(schema);
    }

    @Test
    void tellsATypeFromColumns() {
        assertThat(DataType.fromDDL("array<int>")).isEqualTo(new ArrayType(DataType.INT));
        assertThat(DataType.fromDDL("interval year to month")).isEqualTo(YearMonthIntervalType.YEAR_TO_MONTH);
        assertThat(DataType.fromDDL("interval int")).isEqualTo(new StructType().add("interval", DataType.INT));
        assertThat(StructType.fromDDL("struct<a:int>")).isEqualTo(StructType.fromDDL("a INT"));
    }

    @Test
    void namesWhatIsWrong() {
        assertThatThrownBy(() -> StructType.fromDDL("a STRNG")).hasMessageContaining("Did you mean STRING?");
        assertThatThrownBy(() -> StructType.fromDDL("a INT b INT"))
                .hasMessageContaining("Expected a comma or the end at character 7");
        assertThatThrownBy(() -> StructType.fromDDL("a ARRAY")).hasMessageContaining("INCOMPLETE_TYPE_DEFINITION");
        assertThatThrownBy(() -> DataType.fromDDL("array<".repeat(100_000))).hasMessageContaining("gyre.maxNesting");
    }
}
