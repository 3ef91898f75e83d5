package dev.gyre.operators.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class NamesTest {
    @Test
    void offersTheNearestName() {
        assertThat(Names.suggest("amont", List.of("amount", "card"))).isEqualTo(" Did you mean amount?");
    }

    @Test
    void quotesOnlyWhatSqlCannotRead() {
        assertThat(Names.quote("a_1")).isEqualTo("a_1");
        assertThat(Names.quote("a`b")).isEqualTo("`a``b`");
    }
}
