package dev.gyre.api;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;

class RowTest {
    private static final StructType SCHEMA =
            StructType.fromDDL("card_id INT, amount DOUBLE, level STRING, lines ARRAY<STRUCT<sku: STRING>>");

    enum Level {
        LOW,
        HIGH
    }

    record Line(String sku) {}

    record Order(Long cardId, Level level, List<Line> lines) {}

    record Amount(double amount) {}

    record Missing(int cardNumber) {}

    private final RowBuilder builder = new RowBuilder(SCHEMA);
    private final Row row = order(7, "HIGH");

    @Test
    void gettersWidenAndFindNamesInAnyCase() {
        assertThat(row.getLong("CARD_ID")).isEqualTo(7);
        assertThat(row.getDouble(0)).isEqualTo(7.0);
        assertThat(row.<String>getAs("level")).isEqualTo("HIGH");
    }

    @Test
    void misreadsNameTheCure() {
        assertThatThrownBy(() -> row.getDouble(1)).hasMessageContainingAll("ROW_VALUE_IS_NULL", "amount", "isNullAt");
        assertThatThrownBy(() -> row.getShort(0)).hasMessageContainingAll("WRONG_GETTER", "Use getInt");
        assertThatThrownBy(() -> row.get("levl")).hasMessageContainingAll("FIELD_NOT_FOUND", "Did you mean level?");
        assertThatThrownBy(() -> row.isNullAt(-1)).hasMessageContaining("INVALID_COLUMN_INDEX");
    }

    @Test
    void copyOutlivesItsView() {
        Row copy = row.copy();

        assertThat(order(8, "LOW")).isNotEqualTo(copy);
        assertThat(copy.getString(2)).isEqualTo("HIGH");
        assertThat(order(7, "HIGH")).isEqualTo(copy).hasSameHashCodeAs(copy);
    }

    @Test
    void becomesARecordByNames() {
        assertThat(row.as(Order.class)).isEqualTo(new Order(7L, Level.HIGH, List.of(new Line("p1"))));
        assertThatThrownBy(() -> row.as(Amount.class)).hasMessageContainingAll("NOT_NULL_ASSERT_VIOLATION", "boxed");
        assertThatThrownBy(() -> row.as(Missing.class)).hasMessageContainingAll("FIELD_NOT_FOUND", "cardNumber");
        assertThatThrownBy(() -> order(1, "OTHER").as(Order.class))
                .hasMessageContainingAll("WRONG_VALUE_TYPE", "OTHER");
    }

    private Row order(int card, String level) {
        return builder.setInt(0, card)
                .setNull(1)
                .setString(2, level)
                .set(3, List.of(new Line("p1")))
                .build();
    }
}
