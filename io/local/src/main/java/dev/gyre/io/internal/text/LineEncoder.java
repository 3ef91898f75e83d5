package dev.gyre.io.internal.text;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.gyre.api.GyreException;
import dev.gyre.connector.ConnectorContext;
import dev.gyre.io.internal.file.FileEncoder;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.SliceBuilder;
import dev.gyre.operators.internal.text.FormatOptions;
import java.io.IOException;
import java.io.OutputStream;
import java.io.OutputStreamWriter;
import java.io.Writer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.List;
import java.util.Objects;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.zip.GZIPOutputStream;
import org.jspecify.annotations.Nullable;

/** Writes files that have a line for each row, in any encoding, and packed or not. */
public final class LineEncoder implements FileEncoder {
    public static final List<String> KEYS = FormatOptions.keys(TextOptions.KEYS, List.of("compression"));

    private static final int BUFFER_BYTES = 32 << 10;

    private enum Compression {
        NONE,
        UNCOMPRESSED,
        GZIP
    }

    private final String extension;
    private final Charset charset;
    private final Slice lineSeparator;
    private final boolean gzip;
    private final @Nullable Consumer<SliceBuilder> header;
    private final BiConsumer<BinaryRow, SliceBuilder> record;

    /** The header, if there is one, and each record are appended without their line breaks. */
    public LineEncoder(
            String extension,
            ConnectorContext context,
            @Nullable Consumer<SliceBuilder> header,
            BiConsumer<BinaryRow, SliceBuilder> record) {
        TextOptions text = TextOptions.of(context);
        this.extension = extension;
        this.header = header;
        this.record = record;
        charset = Objects.requireNonNullElse(text.encoding(), UTF_8);
        lineSeparator = Slice.of(Objects.requireNonNullElse(text.lineSeparator(), "\n"));
        gzip = context.options().getChoice("compression", Compression.NONE) == Compression.GZIP;
    }

    @Override
    public String extension() {
        return gzip ? extension + ".gz" : extension;
    }

    @Override
    public RecordWriter open(OutputStream file) throws IOException {
        return new Lines(gzip ? new GZIPOutputStream(new KeptOpen(file), BUFFER_BYTES) : new KeptOpen(file));
    }

    private final class Lines implements RecordWriter {
        private final OutputStream out;
        private final @Nullable Writer transcoder;

        /** A row's text is longer than the row by a bounded factor, so the row's limit bounds it too. */
        private final SliceBuilder buffer = new SliceBuilder(Integer.MAX_VALUE - Long.BYTES);

        Lines(OutputStream out) {
            this.out = out;
            transcoder = charset.equals(UTF_8) ? null : new OutputStreamWriter(out, charset.newEncoder());
            if (header != null) {
                header.accept(buffer);
                buffer.append(lineSeparator);
            }
        }

        @Override
        public void write(BinaryRow row) throws IOException {
            record.accept(row, buffer);
            if (buffer.append(lineSeparator).length() >= BUFFER_BYTES) {
                drain();
            }
        }

        private void drain() throws IOException {
            if (transcoder == null) {
                out.write(buffer.buffer().byteArray(), 0, buffer.length());
            } else {
                transcode(transcoder);
            }
            buffer.clear();
        }

        private void transcode(Writer writer) throws IOException {
            try {
                writer.write(buffer.slice().toString());
            } catch (CharacterCodingException e) {
                throw new GyreException(
                        "MALFORMED_CHARACTER_CODING",
                        "A row has a character that %s lacks. Write UTF-8 instead.".formatted(charset),
                        e);
            }
        }

        @Override
        public void finish() throws IOException {
            drain();
            (transcoder == null ? out : transcoder).close();
        }
    }

    /** Lets the streams above it be closed, and so finished, before the file is synced. */
    private static final class KeptOpen extends OutputStream {
        private final OutputStream file;

        KeptOpen(OutputStream file) {
            this.file = file;
        }

        @Override
        public void write(int value) throws IOException {
            file.write(value);
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            file.write(bytes, offset, length);
        }
    }
}
