package dev.gyre.io.internal.console;

import dev.gyre.api.Row;
import dev.gyre.connector.HeldOutput;
import dev.gyre.connector.OutputNumber;
import dev.gyre.connector.Sink;
import dev.gyre.connector.SinkContext;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.RowView;
import dev.gyre.operators.internal.row.SliceBuilder;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Prints a line of UTF-8 for each row, as soon as no more rows are waiting. */
final class ConsoleLines implements Sink {
    private static final int BUFFER_BYTES = 32 << 10;

    private final Consumer<SliceBuilder> header;
    private final BiConsumer<BinaryRow, SliceBuilder> record;
    private final SliceBuilder buffer = new SliceBuilder(Integer.MAX_VALUE - Long.BYTES);

    ConsoleLines(Consumer<SliceBuilder> header, BiConsumer<BinaryRow, SliceBuilder> record) {
        this.header = header;
        this.record = record;
    }

    @Override
    public String destination() {
        return "console";
    }

    @Override
    public Guarantee guarantee() {
        return Guarantee.AT_LEAST_ONCE;
    }

    @Override
    public HeldOutput open(SinkContext context) {
        header.accept(buffer);
        if (buffer.length() > 0) {
            buffer.appendByte('\n');
        }
        return HeldOutput.NOTHING;
    }

    @Override
    public void write(Row row, OutputNumber number) {
        record.accept(RowView.binary(row), buffer);
        if (buffer.appendByte('\n').length() >= BUFFER_BYTES) {
            flush();
        }
    }

    @Override
    public void flush() {
        if (buffer.length() > 0) {
            System.out.write(buffer.buffer().byteArray(), 0, buffer.length());
            buffer.clear();
            ConsoleConnector.flush(System.out);
        }
    }
}
