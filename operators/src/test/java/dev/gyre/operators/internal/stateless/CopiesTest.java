package dev.gyre.operators.internal.stateless;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gyre.operators.internal.Operator;
import dev.gyre.operators.internal.codegen.ClassCompiler;
import dev.gyre.operators.internal.codegen.Copies;
import dev.gyre.operators.internal.codegen.Template;
import dev.gyre.operators.internal.row.BinaryRow;
import java.lang.invoke.MethodHandles;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CopiesTest {
    private static final Template<Operator> TEMPLATE =
            new Template<>(MethodHandles.lookup(), Operator.class, FanOut.class);

    private final Copies copies = new Copies();
    private final List<String> calls = new ArrayList<>();
    private final Operator first = row -> calls.add("first");
    private final Operator second = row -> calls.add("second");

    private Operator create(boolean hidden, Copies from, String place) {
        return hidden
                ? from.create(TEMPLATE, place, first, second)
                : from.create(Operator.class, FanOut.class, place, first, second);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void eachPlaceHasAClassOfItsOwnThatWorksAsTheOriginalDoes(boolean hidden) {
        assertThat(List.of(
                        FanOut.class,
                        create(hidden, copies, "a").getClass(),
                        create(hidden, copies, "b").getClass(),
                        create(hidden, new Copies(), "a").getClass()))
                .doesNotHaveDuplicates();
        create(hidden, copies, "a").onRow(new BinaryRow(0));
        assertThat(calls).containsExactly("first", "second");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aPlaceKeepsItsClassAlsoInAChangedQuery(boolean hidden) {
        Operator made = create(hidden, copies, "a");
        assertThat(create(hidden, new ClassCompiler(copies).successor().copies(), "a"))
                .isNotSameAs(made)
                .hasSameClassAs(made);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aShortRunHasTheOriginal(boolean hidden) {
        assertThat(create(hidden, Copies.NONE, "a")).isExactlyInstanceOf(FanOut.class);
    }
}
