package dev.gyre.models.internal.format;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Reads what LightGBM's {@code save_model} writes: lines of {@code key=value}, first the model's, then each tree's. */
final class LightGbmReader {
    private static final String END = "end of trees";

    // The bits of a split's decision_type.
    private static final int CATEGORICAL = 1;
    private static final int MISSING_GOES_LEFT = 2;
    private static final int ZERO_IS_MISSING = 4;
    private static final int NAN_IS_MISSING = 8;

    private final Document header;
    private final List<Document> trees = new ArrayList<>();
    private final int featureCount;

    LightGbmReader(String text) {
        if (!text.contains("\n" + END)) {
            throw InvalidModel.damaged("it lacks the line '%s'".formatted(END));
        }
        Map<String, String> section = new HashMap<>();
        header = new Document(section);
        for (String line : text.lines().takeWhile(line -> !line.startsWith(END)).toList()) {
            String[] parts = line.split("=", 2);
            if (parts[0].equals("Tree")) {
                section = new HashMap<>();
                trees.add(new Document(section));
            }
            section.put(parts[0], parts.length == 2 ? parts[1] : "");
        }
        featureCount = count(header, "max_feature_idx") + 1;
    }

    Model read() {
        int outputCount = Math.max(1, count(header, "num_tree_per_iteration"));
        if (trees.size() % outputCount != 0
                || (header.has("tree_sizes") && numbers(header, "tree_sizes").length != trees.size())) {
            throw InvalidModel.damaged("some of its trees are missing");
        }
        Link link = link(List.of(header.text("objective", "custom").split(" ")));
        if (header.has("average_output")) {
            int rounds = Math.max(1, trees.size() / outputCount);
            link = Link.each(sum -> sum / rounds).then(link);
        }
        List<String> names = List.of(header.text("feature_names").split(" "));
        boolean unnamed = names.stream().allMatch(name -> name.matches("Column_\\d+"));
        return new TreeModel(
                new TreeModel.Features(featureCount, unnamed ? List.of() : names),
                IntStream.range(0, trees.size())
                        .mapToObj(i -> tree(i, trees.get(i), i % outputCount))
                        .toList(),
                new TreeModel.Outputs(new double[outputCount], outputCount > 1, link),
                TreeModel.Arithmetic.LIGHTGBM);
    }

    /** The objective's name is followed by its settings, as in {@code binary sigmoid:1}. */
    private static Link link(List<String> objective) {
        String name = objective.isEmpty() ? "" : objective.get(0);
        return switch (name) {
            case "binary", "multiclassova" ->
                Link.sigmoid(objective.stream()
                        .filter(word -> word.startsWith("sigmoid:"))
                        .mapToDouble(word -> Numbers.parse("sigmoid", word.substring(word.indexOf(':') + 1)))
                        .findFirst()
                        .orElse(1));
            case "multiclass" -> Link.SOFTMAX;
            case "cross_entropy" -> Link.sigmoid(1);
            case "cross_entropy_lambda" -> Link.each(margin -> StrictMath.log1p(StrictMath.exp(margin)));
            case "poisson", "gamma", "tweedie" -> Link.EXPONENTIAL;
            case "regression", "regression_l1", "huber", "fair", "quantile", "mape", "lambdarank", "rank_xendcg" ->
                objective.contains("sqrt") ? Link.each(root -> root * Math.abs(root)) : Link.IDENTITY;
            default -> throw InvalidModel.objective(name);
        };
    }

    /** The file numbers a leaf -1 - n. Here the leaves follow the splits. */
    private Tree tree(int number, Document tree, int output) {
        if (!tree.text("is_linear", "0").equals("0")) {
            throw InvalidModel.unsupported("Its leaves are linear models. Train without linear_tree.");
        }
        double[] leaves = numbers(tree, "leaf_value", count(tree, "num_leaves"));
        int splits = Math.max(0, leaves.length - 1);
        double[] features = numbers(tree, "split_feature", splits);
        double[] thresholds = numbers(tree, "threshold", splits);
        double[] types = numbers(tree, "decision_type", splits);
        double[] lefts = numbers(tree, "left_child", splits);
        double[] rights = numbers(tree, "right_child", splits);
        List<int[]> categories = categories(tree);
        return Tree.of(number, output, splits + leaves.length, node -> {
            if (node >= splits) {
                return new Node.Leaf(leaves[node - splits]);
            }
            int feature = Numbers.index("feature of a split", features[node], featureCount);
            int left = child(lefts[node], splits);
            int right = child(rights[node], splits);
            int type = (int) types[node];
            if ((type & CATEGORICAL) != 0) {
                int[] goingLeft =
                        categories.get(Numbers.index("set of categories", thresholds[node], categories.size()));
                // LightGBM cuts off the fraction first, so -0.5 is category 0.
                return new Node.Categorical(feature, goingLeft, Math.nextUp(-1.0), false, right, left);
            }
            // A split that knows no missing values takes NaN as zero.
            boolean missingLeft = (type & (ZERO_IS_MISSING | NAN_IS_MISSING)) == 0
                    ? thresholds[node] >= 0
                    : (type & MISSING_GOES_LEFT) != 0;
            return new Node.Numeric(
                    feature,
                    thresholds[node],
                    new Node.Missing((type & ZERO_IS_MISSING) != 0, missingLeft),
                    left,
                    right);
        });
    }

    private static int child(double stored, int splits) {
        return stored < 0 ? splits + ~(int) stored : Numbers.index("child of a split", stored, splits);
    }

    /** Each set is a stretch of 32-bit words, with a bit for each category. */
    private static List<int[]> categories(Document tree) {
        double[] boundaries = numbers(tree, "cat_boundaries");
        double[] words = numbers(tree, "cat_threshold");
        List<int[]> sets = new ArrayList<>();
        int start = 0;
        for (int i = 1; i < boundaries.length; i++) {
            int first = start;
            start += Numbers.index("cat_boundaries", boundaries[i] - start, words.length - start + 1);
            sets.add(IntStream.range(0, (start - first) * Integer.SIZE)
                    .filter(bit -> ((long) words[first + bit / Integer.SIZE] >>> (bit % Integer.SIZE) & 1) != 0)
                    .toArray());
        }
        return sets;
    }

    private static int count(Document section, String name) {
        return Numbers.count(name, section.text(name));
    }

    private static double[] numbers(Document section, String name) {
        return Numbers.parseAll(name, section.text(name, ""));
    }

    private static double[] numbers(Document section, String name, int count) {
        return Numbers.counted(name, numbers(section, name), count);
    }
}
