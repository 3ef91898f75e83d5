package dev.gyre.query.sql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.gyre.Column;
import dev.gyre.DataFrame;
import dev.gyre.Functions;
import dev.gyre.Gyre;
import dev.gyre.api.DataType;
import dev.gyre.api.GyreException;
import dev.gyre.api.StructType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class FunctionsTest {
    @AutoClose
    private final Gyre gyre = Gyre.create();

    /** The arguments are of no particular type, so only the name of each call and their number are judged. */
    @Test
    void everyMethodCallsAFunctionThatExists() throws ReflectiveOperationException {
        DataFrame table = gyre.sql("SELECT 1 AS x");
        List<String> broken = new ArrayList<>();
        for (Method method : Functions.class.getMethods()) {
            if (Modifier.isStatic(method.getModifiers())
                    && method.getReturnType() == Column.class
                    && !method.getName().equals("callFunction")) {
                method.setAccessible(true);
                Column call = (Column) method.invoke(
                        null,
                        Stream.of(method.getParameterTypes())
                                .map(FunctionsTest::sample)
                                .toArray());
                if (catchThrowable(() -> table.select(call)) instanceof GyreException failure
                        && failure.condition().matches("UNRESOLVED_ROUTINE|WRONG_NUM_ARGS.*|INVALID_LAMBDA.*")) {
                    broken.add(method.getName() + ": " + failure.getMessage());
                }
            }
        }
        assertThat(broken).isEmpty();
    }

    private static Object sample(Class<?> type) {
        Column column = Functions.col("x");
        return Map.ofEntries(
                        Map.entry(Column.class, column),
                        Map.entry(Column[].class, new Column[] {column, column}),
                        Map.entry(String.class, "x"),
                        Map.entry(String[].class, new String[] {"x"}),
                        Map.entry(Object.class, 1),
                        Map.entry(int.class, 1),
                        Map.entry(long.class, 1L),
                        Map.entry(double.class, 0.1),
                        Map.entry(boolean.class, true),
                        Map.entry(Map.class, Map.of()),
                        Map.entry(DataType.class, StructType.fromDDL("a INT")),
                        Map.entry(UnaryOperator.class, (UnaryOperator<Column>) x -> x),
                        Map.entry(BinaryOperator.class, (BinaryOperator<Column>) (x, y) -> x))
                .get(type);
    }
}
