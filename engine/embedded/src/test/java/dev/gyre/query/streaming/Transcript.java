package dev.gyre.query.streaming;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gyre.api.GyreException;
import dev.gyre.api.StructType;
import dev.gyre.operators.internal.expression.Types;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.OptionalInt;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/**
 * What a run of a case gave.
 *
 * @param schema null if the query did not start
 * @param steps the rows of each step that was completed
 * @param failure what ended the run early, or null
 */
record Transcript(StructType schema, List<List<JsonNode>> steps, GyreException failure) {
    private static final double FLOATING_POINT_TOLERANCE = 1e-9;

    /** Compares by the rules of the case: its tolerances, and whether the order of rows counts. */
    void assertSameAs(Transcript expected, StreamingCase rules) {
        if (failure != null
                && (expected.failure == null || !sameCondition(expected.failure.condition(), failure.condition()))) {
            throw new AssertionError(
                    "After %d steps, expected %s but got %s".formatted(steps.size(), expected.failure, failure),
                    failure);
        }
        assertThat(schema).as("schema").isEqualTo(expected.schema);
        for (int step = 0; step < Math.min(steps.size(), expected.steps.size()); step++) {
            if (!sameRows(expected.steps.get(step), steps.get(step), rules.json())) {
                throw new AssertionError("Step %d\nexpected %s\n but got %s"
                        .formatted(step + 1, expected.steps.get(step), steps.get(step)));
            }
        }
        assertThat(steps).as("steps completed before %s", expected.failure).hasSameSizeAs(expected.steps);
        assertThat(failure == null).as("ended without %s", expected.failure).isEqualTo(expected.failure == null);
    }

    /** Spark's legacy conditions are placeholders, which any condition matches. */
    private static boolean sameCondition(String expected, String actual) {
        return expected.equals(actual) || (expected.startsWith("_LEGACY_ERROR_") && !actual.equals("INTERNAL_ERROR"));
    }

    private boolean sameRows(List<JsonNode> expected, List<JsonNode> actual, JsonNode rules) {
        List<JsonNode> left = new ArrayList<>(actual);
        for (JsonNode row : expected) {
            OptionalInt match = IntStream.range(0, left.size())
                    .limit(rules.path("ordered").asBoolean(false) ? 1 : left.size())
                    .filter(i -> sameRow(row, left.get(i), rules.path("tolerance")))
                    .findFirst();
            if (match.isEmpty()) {
                return false;
            }
            left.remove(match.getAsInt());
        }
        return left.isEmpty();
    }

    private boolean sameRow(JsonNode expected, JsonNode actual, JsonNode tolerances) {
        return schema.fields().stream().allMatch(column -> {
            double tolerance = tolerances
                    .path(column.name())
                    .asDouble(Types.contains(column.dataType(), Types::isFloatingPoint) ? FLOATING_POINT_TOLERANCE : 0);
            return expected.path(column.name())
                    .equals((want, got) -> sameValue(want, got, tolerance) ? 0 : 1, actual.path(column.name()));
        });
    }

    private static boolean sameValue(JsonNode expected, JsonNode actual, double tolerance) {
        if (!expected.isNumber() || !actual.isNumber()) {
            return expected.equals(actual);
        }
        BigDecimal allowed = expected.decimalValue().abs().multiply(BigDecimal.valueOf(tolerance));
        return expected.decimalValue().subtract(actual.decimalValue()).abs().compareTo(allowed) <= 0;
    }
}
