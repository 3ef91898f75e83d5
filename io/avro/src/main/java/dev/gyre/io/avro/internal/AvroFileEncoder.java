package dev.gyre.io.avro.internal;

import dev.gyre.api.StructType;
import dev.gyre.connector.Options;
import dev.gyre.io.internal.file.FileEncoder;
import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.Slice;
import dev.gyre.operators.internal.row.SliceBuilder;
import dev.gyre.operators.internal.row.Value;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.util.zip.Deflater;
import org.apache.avro.Schema;
import org.apache.avro.file.CodecFactory;
import org.apache.avro.file.DataFileWriter;
import org.apache.avro.generic.GenericDatumWriter;

/** Encodes rows itself, and leaves the blocks and their compression to Avro's library. */
final class AvroFileEncoder implements FileEncoder {
    private enum Compression {
        SNAPPY,
        DEFLATE,
        ZSTANDARD,
        BZIP2,
        UNCOMPRESSED
    }

    private final Schema schema;
    private final Compression compression;
    private final AvroWriter writer;
    private final Value value;
    private final Slice bytes = new Slice();
    private final SliceBuilder encoded = new SliceBuilder(Integer.MAX_VALUE);

    AvroFileEncoder(StructType columns, Options options) {
        String given = options.get("avroSchema");
        schema = given != null
                ? AvroTypes.parse(given)
                : AvroTypes.toAvro(
                        columns,
                        false,
                        options.get("recordName", "topLevelRecord"),
                        options.get("recordNamespace", ""));
        compression = options.getChoice("compression", Compression.SNAPPY);
        writer = new AvroWriter(columns, schema);
        value = new Value(columns);
    }

    @Override
    public String extension() {
        return ".avro";
    }

    @Override
    public RecordWriter open(OutputStream file) throws IOException {
        DataFileWriter<Object> container = new DataFileWriter<>(new GenericDatumWriter<>(schema));
        container.setCodec(
                switch (compression) {
                    case SNAPPY -> CodecFactory.snappyCodec();
                    case DEFLATE -> CodecFactory.deflateCodec(Deflater.DEFAULT_COMPRESSION);
                    case ZSTANDARD -> CodecFactory.zstandardCodec(CodecFactory.DEFAULT_ZSTANDARD_LEVEL);
                    case BZIP2 -> CodecFactory.bzip2Codec();
                    case UNCOMPRESSED -> CodecFactory.nullCodec();
                });
        container.create(schema, file);
        return new RecordWriter() {
            private ByteBuffer view = ByteBuffer.allocate(0);

            @Override
            public void write(BinaryRow row) throws IOException {
                writer.write(value.setSlice(row.bytes(bytes)), encoded.clear());
                if (view.capacity() != encoded.buffer().capacity()) {
                    view = ByteBuffer.wrap(encoded.buffer().byteArray());
                }
                container.appendEncoded(view.clear().limit(encoded.length()));
            }

            @Override
            public void finish() throws IOException {
                container.flush();
            }
        };
    }
}
