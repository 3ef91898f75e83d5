package dev.gyre.io.parquet.internal;

import static java.util.Objects.requireNonNull;

import dev.gyre.api.StructType;
import dev.gyre.connector.Options;
import dev.gyre.io.internal.file.FileEncoder;
import dev.gyre.operators.internal.row.BinaryRow;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.List;
import org.apache.hadoop.conf.Configuration;
import org.apache.parquet.conf.ParquetConfiguration;
import org.apache.parquet.hadoop.ParquetWriter;
import org.apache.parquet.hadoop.api.WriteSupport;
import org.apache.parquet.hadoop.metadata.BlockMetaData;
import org.apache.parquet.hadoop.metadata.CompressionCodecName;
import org.apache.parquet.io.OutputFile;
import org.apache.parquet.io.PositionOutputStream;
import org.jspecify.annotations.Nullable;

/** Writes Parquet files. */
public final class ParquetEncoder implements FileEncoder {
    /** A row group waits on the heap, so the more files are open, the smaller are those of the next. */
    private static final long LARGEST_ROW_GROUP_BYTES = 32 << 20;

    private static final long SMALLEST_ROW_GROUP_BYTES = 1 << 20;

    /** The values of the option {@code compression}. */
    public enum Compression {
        SNAPPY(CompressionCodecName.SNAPPY),
        ZSTD(CompressionCodecName.ZSTD),
        GZIP(CompressionCodecName.GZIP),
        NONE(CompressionCodecName.UNCOMPRESSED),
        UNCOMPRESSED(CompressionCodecName.UNCOMPRESSED);

        private final CompressionCodecName codec;

        Compression(CompressionCodecName codec) {
            this.codec = codec;
        }

        public static Compression of(Options options) {
            return options.getChoice("compression", SNAPPY);
        }
    }

    private final StructType columns;
    private final CompressionCodecName codec;
    private int openFiles;

    public ParquetEncoder(StructType columns, Compression compression) {
        this.columns = columns;
        codec = compression.codec;
    }

    @Override
    public String extension() {
        return codec.getExtension() + ".parquet";
    }

    @Override
    public Writer open(OutputStream file) throws IOException {
        return new Writer(new Builder(new Stream(file), columns)
                .withConf(new Configuration(false))
                .withCompressionCodec(codec)
                .withRowGroupSize(Math.max(SMALLEST_ROW_GROUP_BYTES, LARGEST_ROW_GROUP_BYTES / ++openFiles))
                .withMinRowCountForPageSizeCheck(1)
                .build());
    }

    /** The writer of one file. */
    public final class Writer implements RecordWriter {
        private @Nullable ParquetWriter<BinaryRow> writer;
        private List<BlockMetaData> rowGroups = List.of();

        private Writer(ParquetWriter<BinaryRow> writer) {
            this.writer = writer;
        }

        @Override
        public void write(BinaryRow row) throws IOException {
            requireNonNull(writer).write(row);
        }

        @Override
        public void finish() throws IOException {
            requireNonNull(writer).close();
            rowGroups = writer.getFooter().getBlocks();
            writer = null;
            openFiles--;
        }

        /** The counts and bounds of the finished file. */
        public List<BlockMetaData> rowGroups() {
            return rowGroups;
        }
    }

    private static final class Builder extends ParquetWriter.Builder<BinaryRow, Builder> {
        private final StructType columns;

        Builder(OutputFile file, StructType columns) {
            super(file);
            this.columns = columns;
        }

        @Override
        protected Builder self() {
            return this;
        }

        @Override
        protected WriteSupport<BinaryRow> getWriteSupport(ParquetConfiguration configuration) {
            return new RowShredder(columns);
        }

        @Override
        @SuppressWarnings("deprecation") // The library still declares it abstract.
        protected WriteSupport<BinaryRow> getWriteSupport(Configuration configuration) {
            return new RowShredder(columns);
        }
    }

    /** Counts the bytes, and leaves the file open for its owner to sync. */
    private static final class Stream extends PositionOutputStream implements OutputFile {
        private final OutputStream out;
        private long position;

        Stream(OutputStream file) {
            out = new BufferedOutputStream(file);
        }

        @Override
        public long getPos() {
            return position;
        }

        @Override
        public void write(int value) throws IOException {
            out.write(value);
            position++;
        }

        @Override
        public void write(byte[] bytes, int offset, int length) throws IOException {
            out.write(bytes, offset, length);
            position += length;
        }

        @Override
        public void close() throws IOException {
            out.flush();
        }

        @Override
        public PositionOutputStream create(long blockSizeHint) {
            return this;
        }

        @Override
        public PositionOutputStream createOrOverwrite(long blockSizeHint) {
            return this;
        }

        @Override
        public boolean supportsBlockSize() {
            return false;
        }

        @Override
        public long defaultBlockSize() {
            return 0;
        }
    }
}
