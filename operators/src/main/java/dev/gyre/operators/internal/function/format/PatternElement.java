package dev.gyre.operators.internal.function.format;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gyre.operators.internal.function.text.Bytes;
import dev.gyre.operators.internal.function.text.Digits;
import dev.gyre.operators.internal.function.time.Micros;
import dev.gyre.operators.internal.function.time.TimeText;
import dev.gyre.operators.internal.function.time.Zone;
import dev.gyre.operators.internal.row.Decimal;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.SliceBuilder;
import java.text.ParsePosition;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.List;

/** A part of a datetime pattern. Each reads what {@link DateTimeFormatter} reads when strict but blind to case. */
sealed interface PatternElement {
    int NO_MATCH = -1;

    void format(Moment moment, SliceBuilder out);

    /** Gives the offset after what was read, or {@link #NO_MATCH}. */
    int parse(Slice text, int from, ParsedFields fields);

    /** Elements in a row. If optional, it is read whole or not at all. */
    record Section(List<PatternElement> elements, boolean optional) implements PatternElement {
        @Override
        public void format(Moment moment, SliceBuilder out) {
            for (int i = 0; i < elements.size(); i++) {
                elements.get(i).format(moment, out);
            }
        }

        @Override
        public int parse(Slice text, int from, ParsedFields fields) {
            int mark = fields.mark();
            int at = from;
            for (int i = 0; i < elements.size() && at != NO_MATCH; i++) {
                at = elements.get(i).parse(text, at, fields);
            }
            if (at == NO_MATCH && optional) {
                fields.rollBack(mark);
                return from;
            }
            return at;
        }
    }

    /** Text that stands for itself. */
    record Verbatim(Slice bytes) implements PatternElement {
        @Override
        public void format(Moment moment, SliceBuilder out) {
            out.append(bytes);
        }

        @Override
        public int parse(Slice text, int from, ParsedFields fields) {
            return Bytes.matchesIgnoringCase(text, from, bytes) ? from + bytes.length() : NO_MATCH;
        }
    }

    /** How a number is signed. */
    enum Sign {
        NEVER,
        IF_NEGATIVE,
        /** Also a plus, if it has more than the least number of digits. */
        IF_NEGATIVE_OR_WIDE
    }

    /**
     * A field in digits.
     *
     * @param reserved how many digits to leave for the fields of fixed width that follow at once, as in yyyyMMdd
     */
    record Numeral(PatternField field, int minWidth, int maxWidth, Sign sign, int reserved) implements PatternElement {
        private static final int CENTURY = 2000;

        boolean isFixed() {
            return minWidth == maxWidth && sign == Sign.NEVER;
        }

        private boolean isShortYear() {
            return isFixed() && (field == PatternField.YEAR || field == PatternField.YEAR_OF_ERA);
        }

        @Override
        public void format(Moment moment, SliceBuilder out) {
            int value = isShortYear() ? Math.abs(moment.get(field)) % 100 : moment.get(field);
            if (value < 0) {
                out.appendByte('-');
            } else if (sign == Sign.IF_NEGATIVE_OR_WIDE && value >= Decimal.powerOfTen(minWidth)) {
                out.appendByte('+');
            }
            Digits.append(out, value, minWidth);
        }

        @Override
        public int parse(Slice text, int from, ParsedFields fields) {
            int first = from < text.length() ? text.byteAt(from) : 0;
            boolean minus = first == '-' && sign != Sign.NEVER;
            boolean plus = first == '+' && sign == Sign.IF_NEGATIVE_OR_WIDE;
            int start = minus || plus ? from + 1 : from;
            int available = Digits.end(text, start, Math.min(text.length(), start + maxWidth + reserved)) - start;
            int width = Math.max(minWidth, available - reserved);
            if (available < minWidth || (sign == Sign.IF_NEGATIVE_OR_WIDE && !minus && plus != (width > minWidth))) {
                return NO_MATCH;
            }
            long value = Digits.value(text, start, start + width) + (isShortYear() ? CENTURY : 0);
            return !(minus && value == 0) && fields.set(field, minus ? -value : value) ? start + width : NO_MATCH;
        }
    }

    /** A field in words, one for each of its values. */
    record Words(PatternField field, List<Slice> words) implements PatternElement {
        @Override
        public void format(Moment moment, SliceBuilder out) {
            out.append(words.get(moment.get(field) - field.min()));
        }

        @Override
        public int parse(Slice text, int from, ParsedFields fields) {
            for (int i = 0; i < words.size(); i++) {
                if (Bytes.matchesIgnoringCase(text, from, words.get(i))) {
                    return fields.set(field, field.min() + (long) i)
                            ? from + words.get(i).length()
                            : NO_MATCH;
                }
            }
            return NO_MATCH;
        }
    }

    /** The fraction of a second. All its digits are written, but fewer may be read. */
    record Fraction(int width) implements PatternElement {
        @Override
        public void format(Moment moment, SliceBuilder out) {
            long scaled = moment.get(PatternField.MICROSECOND) * Decimal.powerOfTen(width);
            Digits.append(out, scaled / Micros.PER_SECOND, width);
        }

        @Override
        public int parse(Slice text, int from, ParsedFields fields) {
            int end = Digits.end(text, from, Math.min(text.length(), from + width));
            long micros = Digits.fraction(text, from, end, TimeText.FRACTION_DIGITS);
            return end > from && fields.set(PatternField.MICROSECOND, micros) ? end : NO_MATCH;
        }
    }

    /**
     * An offset from UTC, in up to three parts of two digits: hours, minutes, seconds.
     *
     * @param minParts how many parts are always there; the others up to {@code maxParts} are left out when zero
     */
    record Offset(int minParts, int maxParts, boolean colons, boolean zeroIsZ) implements PatternElement {
        private static final int SECONDS_PER_HOUR = 3600;

        @Override
        public void format(Moment moment, SliceBuilder out) {
            int offset = moment.get(PatternField.OFFSET_SECONDS);
            if (offset == 0 && zeroIsZ) {
                out.appendByte('Z');
                return;
            }
            out.appendByte(offset < 0 ? '-' : '+');
            int rest = Math.abs(offset);
            int unit = SECONDS_PER_HOUR;
            for (int part = 0; part < maxParts && (part < minParts || rest != 0); part++) {
                Digits.append(colons && part > 0 ? out.appendByte(':') : out, rest / unit, 2);
                rest %= unit;
                unit /= 60;
            }
        }

        @Override
        public int parse(Slice text, int from, ParsedFields fields) {
            int first = from < text.length() ? text.byteAt(from) : 0;
            if (zeroIsZ && Bytes.toLowerAscii(first) == 'z') {
                return fields.set(PatternField.OFFSET_SECONDS, 0) ? from + 1 : NO_MATCH;
            }
            if (first != '+' && first != '-') {
                return NO_MATCH;
            }
            int at = from + 1;
            int parts = 0;
            long seconds = 0;
            for (int unit = SECONDS_PER_HOUR; parts < maxParts; unit /= 60) {
                int start = colons && parts > 0 ? at + 1 : at;
                if (Digits.end(text, start, text.length()) < start + 2
                        || (start > at && text.byteAt(at) != ':')
                        || Digits.value(text, start, start + 2) >= 60) {
                    break;
                }
                at = start + 2;
                seconds += Digits.value(text, start, at) * unit;
                parts++;
            }
            return parts >= minParts && fields.set(PatternField.OFFSET_SECONDS, first == '-' ? -seconds : seconds)
                    ? at
                    : NO_MATCH;
        }
    }

    /** A rare letter that needs the JDK's tables of names, mostly those of zones. It allocates. */
    record Localized(DateTimeFormatter formatter) implements PatternElement {
        private static final int LONGEST_NAME_BYTES = 128;

        @Override
        public void format(Moment moment, SliceBuilder out) {
            out.appendText(formatter.format(moment.toZonedDateTime()));
        }

        @Override
        public int parse(Slice text, int from, ParsedFields fields) {
            String rest = new Slice()
                    .wrap(text, from, Math.min(LONGEST_NAME_BYTES, text.length() - from))
                    .toString();
            ParsePosition position = new ParsePosition(0);
            TemporalAccessor found = formatter.parseUnresolved(rest, position);
            if (found == null) {
                return NO_MATCH;
            }
            ZoneId id = found.query(TemporalQueries.zoneId());
            if (id != null) {
                fields.setZone(Zone.of(id));
            } else if (!found.isSupported(ChronoField.OFFSET_SECONDS)
                    || !fields.set(PatternField.OFFSET_SECONDS, found.getLong(ChronoField.OFFSET_SECONDS))) {
                return NO_MATCH;
            }
            return from + rest.substring(0, position.getIndex()).getBytes(UTF_8).length;
        }
    }
}
