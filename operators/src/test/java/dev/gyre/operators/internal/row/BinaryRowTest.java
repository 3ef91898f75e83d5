package dev.gyre.operators.internal.row;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gyre.api.ArrayType;
import dev.gyre.api.DataType;
import dev.gyre.api.StructType;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BinaryRowTest {
    private final Random random = new Random(5);

    @Test
    void bytesFollowTheDocumentedLayout() {
        Slice bytes = Values.row(StructType.fromDDL("a INT, b STRING, c DOUBLE"), Arrays.asList(-2, "abc", null))
                .bytes(new Slice());

        assertThat(IntStream.range(0, bytes.length() / Long.BYTES).mapToObj(word -> bytes.longAt(word * Long.BYTES)))
                .containsExactly(0b100L, -2L, (32L << 32) | 3, 0L, 0x636261L);
    }

    @Test
    void reusedWritersGiveTheBytesOfFreshOnes() {
        ArrayWriter array = new ArrayWriter(1 << 20);
        RowWriter row = new RowWriter(1, 1 << 20);
        StructType schema = StructType.fromDDL("words ARRAY<STRING>");
        for (int trial = 0; trial < 200; trial++) {
            List<String> words = Stream.generate(() -> random.nextInt(4) == 0 ? null : "é".repeat(random.nextInt(9)))
                    .limit(random.nextInt(140))
                    .toList();
            array.reset();
            words.forEach(word -> Values.write(array, array.size(), DataType.STRING, word));
            row.reset().setSlice(0, array.slice());

            assertThat(Values.read(row.row(), 0, schema.field(0).dataType())).isEqualTo(words);
            assertThat(row.slice().toBytes())
                    .isEqualTo(Values.row(schema, List.of(words))
                            .bytes(new Slice())
                            .toBytes());
        }
    }

    @Test
    void slicesCompareAsUnsignedBytes() {
        for (int trial = 0; trial < 5_000; trial++) {
            byte[] left = new byte[random.nextInt(1, 20)];
            random.nextBytes(left);
            byte[] right = Arrays.copyOf(left, random.nextInt(1, 20));
            right[random.nextInt(right.length)] ^= (byte) (random.nextInt(2) << random.nextInt(8));

            assertThat(Integer.signum(Slice.of(left).compareBytes(Slice.of(right))))
                    .isEqualTo(Integer.signum(Arrays.compareUnsigned(left, right)));
            assertThat(Slice.of(left).sameBytes(Slice.of(right))).isEqualTo(Arrays.equals(left, right));
        }
    }

    @Test
    void textIsAppendedAsUtf8() {
        String text = new String(
                random.ints(2_000, 0, Character.MAX_CODE_POINT)
                        .map(point -> point >> random.nextInt(16))
                        .toArray(),
                0,
                2_000);

        assertThat(new SliceBuilder(1 << 20).appendText(text).slice().toBytes())
                .isEqualTo(text.getBytes(StandardCharsets.UTF_8));
    }

    @Test
    void orderingPutsNullFirstAndNanLast() {
        DataType type = new ArrayType(DataType.DOUBLE);
        Ordering ordering = new Ordering(type);
        List<Value> ascending = Stream.<List<Double>>of(
                        null,
                        List.of(),
                        Arrays.asList((Double) null),
                        List.of(-1.0),
                        List.of(0.0),
                        List.of(0.0, 1.0),
                        List.of(Double.POSITIVE_INFINITY),
                        List.of(Double.NaN))
                .map(list -> Value.of(list, type))
                .toList();

        for (int i = 0; i < ascending.size(); i++) {
            for (int j = 0; j < ascending.size(); j++) {
                assertThat(Integer.signum(ordering.compare(ascending.get(i), ascending.get(j))))
                        .isEqualTo(Integer.compare(i, j));
            }
        }
        assertThat(ascending.stream().map(ordering::hash).skip(1)).doesNotHaveDuplicates();
        assertThat(ordering.hash(Value.of(List.of(-0.0), type))).isEqualTo(ordering.hash(ascending.get(4)));
    }
}
