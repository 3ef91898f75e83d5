package dev.gyre.operators.internal.json;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gyre.api.StructType;
import dev.gyre.operators.internal.DataException;
import dev.gyre.operators.internal.Limit;
import dev.gyre.operators.internal.Settings;
import dev.gyre.operators.internal.row.Slice;
import java.nio.ByteBuffer;
import java.time.ZoneOffset;
import java.util.Map;
import org.agrona.concurrent.UnsafeBuffer;
import org.junit.jupiter.api.Test;

class JsonCodecTest {
    private static final StructType EVERY_TYPE = StructType.fromDDL("""
            yes BOOLEAN, tiny TINYINT, small SMALLINT, i INT, l BIGINT, f FLOAT, d DOUBLE, price DECIMAL(10,2),
            wide DECIMAL(38,10), s STRING, bin BINARY, dt DATE, ts TIMESTAMP, local TIMESTAMP_NTZ,
            span INTERVAL DAY TO SECOND, age INTERVAL YEAR TO MONTH, arr ARRAY<INT>, m MAP<STRING, ARRAY<STRING>>,
            st STRUCT<name: STRING, geo: STRUCT<lat: DOUBLE>>""");

    private static final String EVERY_VALUE = """
            {"yes":true,"tiny":-128,"small":300,"i":7,"l":-9223372036854775808,"f":1.1,"d":"-Infinity","price":-0.50,\
            "wide":12345678901234567890.0123456789,"s":"Grüße \\"😀\\"\\n\\u0001\\\\","bin":"R3lyZQ==","dt":"2024-02-29",\
            "ts":"1969-12-31T23:59:58.500Z","local":"2024-01-02T03:04:05.678",\
            "span":"INTERVAL '1 02:03:04.5' DAY TO SECOND","age":"INTERVAL '1-2' YEAR TO MONTH","arr":[3,null],\
            "m":{"a":["x"],"b":null},"st":{"name":"","geo":{}}}""";

    private static String rewritten(JsonReader reader, StructType schema) {
        return new JsonWriter(schema, Settings.DEFAULT).write(reader.value()).toString();
    }

    @Test
    void everyTypeIsWrittenAsItWasRead() {
        JsonReader reader = new JsonReader(EVERY_TYPE, Settings.DEFAULT);

        assertThat(reader.read(Slice.of(EVERY_VALUE))).isEqualTo(JsonReader.Outcome.WHOLE);
        assertThat(rewritten(reader, EVERY_TYPE)).isEqualTo(EVERY_VALUE);
    }

    @Test
    void everyPrefixIsMalformedAndLeavesNothingBehind() {
        JsonReader reader = new JsonReader(EVERY_TYPE, Settings.DEFAULT);
        Slice whole = Slice.of(EVERY_VALUE);

        for (int length = 1; length < whole.length(); length++) {
            assertThat(reader.read(new Slice().wrap(whole, 0, length))).isEqualTo(JsonReader.Outcome.MALFORMED);
            assertThat(rewritten(reader, EVERY_TYPE)).isEqualTo("{}");
            assertThat(reader.read(Slice.of("{\"i\":1}"))).isEqualTo(JsonReader.Outcome.WHOLE);
            assertThat(rewritten(reader, EVERY_TYPE)).isEqualTo("{\"i\":1}");
        }
    }

    @Test
    void equalValuesHaveEqualBytesWhateverTheOrderOfTheirFields() {
        JsonReader reader = new JsonReader(StructType.fromDDL("a STRING, b STRING, n INT"), Settings.DEFAULT);
        reader.read(Slice.of("{\"a\":\"x\",\"b\":\"y\",\"n\":1}"));
        byte[] inOrder = reader.value().toBytes();

        reader.read(Slice.of("{\"n\":null,\"b\":\"old\",\"b\":\"y\",\"other\":[{}],\"\\u0061\":\"x\",\"n\":1}"));

        assertThat(reader.value().toBytes()).isEqualTo(inOrder);
    }

    @Test
    void theLastOfAMapsRepeatedKeysCounts() {
        StructType schema = StructType.fromDDL("m MAP<STRING, STRING>");
        JsonReader reader = new JsonReader(schema, Settings.DEFAULT);

        reader.read(Slice.of("{\"m\":{\"a\":\"1\",\"b\":\"2\",\"a\":\"3\"}}"));

        assertThat(rewritten(reader, schema)).isEqualTo("{\"m\":{\"b\":\"2\",\"a\":\"3\"}}");
    }

    @Test
    void misfitsAreCountedAndTheFirstIsNamed() {
        JsonReader reader = new JsonReader(EVERY_TYPE, Settings.DEFAULT);

        assertThat(reader.read(Slice.of("{\"st\":{\"geo\":{\"lat\":[1, 2]}},\"tiny\":128,\"I\":1,\"l\":2}")))
                .isEqualTo(JsonReader.Outcome.PARTIAL);

        assertThat(reader.misfits()).isEqualTo(2);
        assertThat(reader.problem()).contains("'[1, 2]'", "st.geo.lat", "DOUBLE");
        assertThat(reader.missedByCase()).isEqualTo("i");
        assertThat(rewritten(reader, EVERY_TYPE)).isEqualTo("{\"l\":2,\"st\":{\"geo\":{}}}");
    }

    @Test
    void readsFromMemoryOffTheHeap() {
        UnsafeBuffer direct = new UnsafeBuffer(ByteBuffer.allocateDirect(32));
        int length = direct.putStringWithoutLengthUtf8(3, "{\"s\":\"é\"}");
        JsonReader reader = new JsonReader(EVERY_TYPE, Settings.DEFAULT);

        reader.read(new Slice().wrap(direct, 3, length));

        assertThat(rewritten(reader, EVERY_TYPE)).isEqualTo("{\"s\":\"é\"}");
    }

    @Test
    void limitsAreRefusedByName() {
        Settings small = new Settings(ZoneOffset.UTC, Map.of(Limit.ROW_BYTES, 1024L));
        JsonReader reader = new JsonReader(StructType.fromDDL("s STRING"), small);

        assertThatThrownBy(() -> reader.read(Slice.of("{\"skipped\":" + "[".repeat(100_000))))
                .isInstanceOf(DataException.class)
                .hasMessageContaining("gyre.maxNesting");
        assertThatThrownBy(() -> reader.read(Slice.of("{\"s\":\"" + "x".repeat(2000) + "\"}")))
                .isInstanceOf(DataException.class)
                .hasMessageContaining("gyre.maxRowBytes");
        assertThat(reader.read(Slice.of("{\"a\":" + "[".repeat(199) + "]".repeat(199) + "}")))
                .isEqualTo(JsonReader.Outcome.WHOLE);
    }
}
