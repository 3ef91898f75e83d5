package dev.gyre.models.internal.format;

import ai.onnxruntime.NodeInfo;
import ai.onnxruntime.OnnxJavaType;
import ai.onnxruntime.OnnxMap;
import ai.onnxruntime.OnnxSequence;
import ai.onnxruntime.OnnxTensor;
import ai.onnxruntime.OnnxValue;
import ai.onnxruntime.OrtEnvironment;
import ai.onnxruntime.OrtException;
import ai.onnxruntime.OrtSession;
import ai.onnxruntime.SequenceInfo;
import ai.onnxruntime.TensorInfo;
import dev.gyre.api.GyreException;
import dev.gyre.operators.internal.DataException;
import java.lang.ref.Cleaner;
import java.lang.ref.Reference;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.FloatBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.agrona.CloseHelper;

/**
 * A model that ONNX Runtime runs on the calling thread. Its features are the columns of its inputs, in order, and its
 * score is its last output of fractions, which in a classifier follows the label.
 *
 * <p>Queries share a model and none owns it, so its native memory is freed once it cannot be reached.
 */
final class OnnxModel implements Model {
    private static final Cleaner CLEANER = Cleaner.create();

    private final OrtSession session;
    private final List<Input> inputs = new ArrayList<>();
    private final Set<String> output;
    private final int width;

    private record Input(String name, TensorInfo info) {
        int columns() {
            long[] shape = info.getShape();
            return shape.length == 1 ? (int) Math.max(1, shape[0]) : (int) shape[1];
        }
    }

    static Model read(byte[] file) {
        OrtEnvironment environment = OrtEnvironment.getEnvironment();
        try (OrtSession.SessionOptions options = new OrtSession.SessionOptions()) {
            options.setIntraOpNumThreads(1);
            options.setInterOpNumThreads(1);
            options.setDeterministicCompute(true);
            return new OnnxModel(environment.createSession(file, options));
        } catch (OrtException e) {
            throw e.getCode() == OrtException.OrtErrorCode.ORT_INVALID_PROTOBUF
                    ? InvalidModel.damaged("ONNX Runtime cannot parse it")
                    : InvalidModel.unsupported("ONNX Runtime cannot run it: " + e.getMessage());
        }
    }

    private OnnxModel(OrtSession session) throws OrtException {
        this.session = session;
        CLEANER.register(this, closing(session));
        session.getInputInfo().values().forEach(node -> inputs.add(input(node)));
        output = Set.of(session.getOutputInfo().values().stream()
                .filter(OnnxModel::holdsScores)
                .reduce((first, second) -> second)
                .orElseThrow(() ->
                        InvalidModel.unsupported("None of its outputs is a score. Export it with its probabilities."))
                .getName());
        width = new OnnxScorer().run(new double[featureCount()]).length;
    }

    private static Input input(NodeInfo node) {
        if (node.getInfo() instanceof TensorInfo info && (isFraction(info) || info.type == OnnxJavaType.INT64)) {
            long[] shape = info.getShape();
            boolean oneRow = shape.length == 1 || (shape.length == 2 && shape[0] <= 1 && shape[1] > 0);
            if (oneRow && shape[shape.length - 1] <= Numbers.LARGEST_COUNT) {
                return new Input(node.getName(), info);
            }
        }
        throw InvalidModel.unsupported(
                "Its input %s is not a row of numbers. Export it with inputs of float, double or int64, shaped [N, features]."
                        .formatted(node.getName()));
    }

    private static boolean holdsScores(NodeInfo node) {
        return node.getInfo() instanceof TensorInfo tensor
                ? isFraction(tensor)
                : node.getInfo() instanceof SequenceInfo sequence && sequence.isSequenceOfMaps();
    }

    private static boolean isFraction(TensorInfo info) {
        return info.type == OnnxJavaType.FLOAT || info.type == OnnxJavaType.DOUBLE;
    }

    private static Runnable closing(AutoCloseable resource) {
        return () -> CloseHelper.quietClose(resource);
    }

    @Override
    public int featureCount() {
        return inputs.stream().mapToInt(Input::columns).sum();
    }

    @Override
    public List<String> featureNames() {
        return inputs.size() == featureCount()
                ? inputs.stream().map(Input::name).toList()
                : List.of();
    }

    @Override
    public int outputCount() {
        return width == 2 ? 1 : width;
    }

    @Override
    public Scorer newScorer() {
        try {
            return new OnnxScorer();
        } catch (OrtException e) {
            throw new GyreException("INTERNAL_ERROR", "ONNX Runtime could not make its inputs: " + e.getMessage(), e);
        }
    }

    /** Its tensors view direct buffers, which each row fills anew. */
    private final class OnnxScorer implements Scorer {
        private final ByteBuffer[] buffers = new ByteBuffer[inputs.size()];
        private final int[] columns = inputs.stream().mapToInt(Input::columns).toArray();
        private final Map<String, OnnxTensor> tensors = new HashMap<>();

        OnnxScorer() throws OrtException {
            for (int i = 0; i < buffers.length; i++) {
                TensorInfo info = inputs.get(i).info;
                long[] shape = info.getShape().length == 1 ? new long[] {columns[i]} : new long[] {1, columns[i]};
                buffers[i] =
                        ByteBuffer.allocateDirect(columns[i] * info.type.size).order(ByteOrder.nativeOrder());
                OnnxTensor tensor =
                        OnnxTensor.createTensor(OrtEnvironment.getEnvironment(), buffers[i], shape, info.type);
                CLEANER.register(this, closing(tensor));
                tensors.put(inputs.get(i).name, tensor);
            }
        }

        @Override
        public double[] score(double[] features) {
            try {
                double[] scores = run(features);
                if (scores.length != width) {
                    throw new DataException(
                            "FAILED_EXECUTE_UDF", "The model gave %d scores, not %d.".formatted(scores.length, width));
                }
                scores[0] = scores[width == 2 ? 1 : 0];
                return scores;
            } catch (OrtException e) {
                throw DataException.about("FAILED_EXECUTE_UDF", "ONNX Runtime failed with <{}>.", e.getMessage())
                        .causedBy(e);
            }
        }

        double[] run(double[] features) throws OrtException {
            int feature = 0;
            for (int input = 0; input < buffers.length; input++) {
                for (int column = 0; column < columns[input]; column++) {
                    put(input, column, features[feature++]);
                }
            }
            try (OrtSession.Result result = session.run(tensors, output)) {
                return numbers(result.get(0));
            } finally {
                Reference.reachabilityFence(this);
            }
        }

        private void put(int input, int column, double value) {
            OnnxJavaType type = inputs.get(input).info.type;
            if (type == OnnxJavaType.FLOAT) {
                buffers[input].putFloat(column * Float.BYTES, (float) value);
            } else if (type == OnnxJavaType.DOUBLE) {
                buffers[input].putDouble(column * Double.BYTES, value);
            } else if (Double.isNaN(value)) {
                throw new DataException(
                        "FAILED_EXECUTE_UDF",
                        "The model's input %s is an integer, which cannot be missing. Use coalesce."
                                .formatted(inputs.get(input).name));
            } else {
                buffers[input].putLong(column * Long.BYTES, (long) value);
            }
        }
    }

    private static double[] numbers(OnnxValue value) throws OrtException {
        if (value instanceof OnnxSequence rows) {
            // What converters give by default: for each row, a map from class to probability.
            try (OnnxMap classes = (OnnxMap) rows.getValue().get(0)) {
                return new TreeMap<Object, Object>(classes.getValue())
                        .values().stream()
                                .mapToDouble(score -> ((Number) score).doubleValue())
                                .toArray();
            }
        }
        OnnxTensor tensor = (OnnxTensor) value;
        double[] numbers = new double[(int) tensor.getInfo().getNumElements()];
        if (tensor.getInfo().type == OnnxJavaType.DOUBLE) {
            tensor.getDoubleBuffer().get(numbers);
        } else {
            FloatBuffer floats = tensor.getFloatBuffer();
            Arrays.setAll(numbers, floats::get);
        }
        return numbers;
    }
}
