package dev.gyre.operators.internal.function.format;

import static org.assertj.core.api.Assertions.assertThat;

import dev.gyre.operators.internal.function.time.Micros;
import dev.gyre.operators.internal.function.time.Zone;
import dev.gyre.operators.internal.row.SliceBuilder;
import dev.gyre.operators.internal.row.Values;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DatetimePatternTest {
    private static final List<ZoneId> ZONES =
            Stream.of("UTC", "America/St_Johns", "Asia/Kolkata").map(ZoneId::of).toList();

    private final Random random = new Random(2);
    private final SliceBuilder out = new SliceBuilder(1024);

    @ParameterizedTest
    @ValueSource(
            strings = {
                "G GGGG y yy yyy yyyy yyyyy",
                "Q QQ QQQ QQQQ M MM MMM MMMM L LLL",
                "d dd D DD DDD E EEEE",
                "a h hh K KK k kk H HH m mm s ss S SSS SSSSSSSSS",
                "X XX XXX XXXX XXXXX x xx xxx Z ZZZZ ZZZZZ O z VV",
                "'at' H 'o''clock' '' [[é]mm]"
            })
    void writesWhatJavaWrites(String pattern) {
        DatetimePattern compiled = DatetimePattern.forFormatting(pattern);
        for (int i = 0; i < 300; i++) {
            ZonedDateTime time = anyTime();

            compiled.appendTimestamp(out.clear(), Values.micros(time.toInstant()), Zone.of(time.getZone()));

            assertThat(out.slice())
                    .hasToString(DateTimeFormatter.ofPattern(pattern, Locale.US).format(time));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "yyyy-MM-dd'T'HH:mm:ss[.SSSSSS][XXX]",
                "yyyyMMddHHmmss.SSSSSSZ",
                "d MMMM y G, h:m:s.SSSSSS a xx",
                "yyyyDDD kk:mm:ss.SSSSSS O"
            })
    void readsWhatItWrites(String pattern) {
        DatetimePattern compiled = DatetimePattern.forParsing(pattern);
        for (int i = 0; i < 300; i++) {
            ZonedDateTime time = anyTime();
            long instant = Values.micros(time.toInstant());

            compiled.appendTimestamp(out.clear(), instant, Zone.of(time.getZone()));

            assertThat(compiled.parseTimestamp(out.slice(), Zone.UTC)).isEqualTo(instant);
        }
    }

    private ZonedDateTime anyTime() {
        long micros = random.nextLong(0, 9_000_000_000L * Micros.PER_SECOND);
        return Values.instant(micros).atZone(ZONES.get(random.nextInt(ZONES.size())));
    }
}
