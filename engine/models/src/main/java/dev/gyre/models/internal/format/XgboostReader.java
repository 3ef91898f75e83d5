package dev.gyre.models.internal.format;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.DoubleUnaryOperator;
import java.util.stream.IntStream;

/** Reads what XGBoost's {@code save_model} writes. */
final class XgboostReader {
    private static final int CATEGORICAL = 1;
    private static final int NO_CHILD = -1;

    private final Document learner;
    private final Document parameters;
    private final int featureCount;
    private final int classCount;
    private final int outputCount;

    /** The base score is stored as a score, and {@code toMargin} undoes the link. */
    private record Objective(DoubleUnaryOperator toMargin, Link link) {}

    XgboostReader(Document file) {
        if (!file.has("learner")) {
            throw InvalidModel.unsupported(
                    "It is JSON, but not a model of XGBoost. Write it with save_model, not dump_model.");
        }
        learner = file.object("learner");
        parameters = learner.object("learner_model_param");
        featureCount = count(parameters, "num_feature");
        classCount = count(parameters, "num_class");
        outputCount = Math.max(1, Math.max(classCount, count(parameters, "num_target")));
    }

    Model read() {
        Objective objective = objective(learner.object("objective").text("name"));
        List<String> names =
                learner.list("feature_names").stream().map(String::valueOf).toList();
        return new TreeModel(
                new TreeModel.Features(featureCount, names),
                trees(),
                new TreeModel.Outputs(bases(objective), classCount > 0, objective.link),
                TreeModel.Arithmetic.XGBOOST);
    }

    private Objective objective(String name) {
        DoubleUnaryOperator same = DoubleUnaryOperator.identity();
        return switch (name) {
            case "binary:logistic", "reg:logistic" ->
                new Objective(score -> -StrictMath.log(1f / (float) score - 1f), Link.sigmoid(1));
            case "binary:hinge" -> new Objective(same, Link.each(margin -> margin > 0 ? 1 : 0));
            case "multi:softprob", "multi:softmax" -> new Objective(same, Link.SOFTMAX);
            case "count:poisson", "reg:gamma", "reg:tweedie", "survival:cox" ->
                new Objective(StrictMath::log, Link.EXPONENTIAL);
            case "reg:squarederror",
                    "reg:linear",
                    "reg:squaredlogerror",
                    "reg:pseudohubererror",
                    "reg:absoluteerror",
                    "binary:logitraw",
                    "rank:pairwise",
                    "rank:ndcg",
                    "rank:map" -> new Objective(same, Link.IDENTITY);
            case "reg:quantileerror" -> {
                if (outputCount > 1) {
                    throw InvalidModel.objective(name + " with several quantiles");
                }
                yield new Objective(same, Link.IDENTITY);
            }
            default -> throw InvalidModel.objective(name);
        };
    }

    /** Before XGBoost 3.1 there is one base score for all outputs. */
    private double[] bases(Objective objective) {
        double[] stored = Numbers.parseAll("base_score", parameters.text("base_score"));
        Numbers.counted("base_score", stored, stored.length == 1 ? 1 : outputCount);
        double[] bases = new double[outputCount];
        Arrays.setAll(bases, i -> objective.toMargin.applyAsDouble((float) stored[i % stored.length]));
        if (!Arrays.stream(bases).allMatch(Double::isFinite)) {
            throw InvalidModel.damaged("its base_score does not suit its objective");
        }
        return bases;
    }

    private List<Tree> trees() {
        Document booster = learner.object("gradient_booster");
        if (!Set.of("gbtree", "dart").contains(booster.text("name"))) {
            throw InvalidModel.unsupported(
                    "Its booster is %s. Train with gbtree or dart.".formatted(booster.text("name")));
        }
        Document model = (booster.has("gbtree") ? booster.object("gbtree") : booster).object("model");
        List<?> stored = model.list("trees");
        double[] outputs = Numbers.counted(
                "tree_info",
                model.numbers("tree_info", stored.size()),
                count(model.object("gbtree_model_param"), "num_trees"));
        Document weighted = booster.has("weight_drop") ? booster : model;
        double[] weights =
                weighted.numbers("weight_drop").length == 0 ? null : weighted.numbers("weight_drop", stored.size());
        return IntStream.range(0, treesInUse(model, stored.size()))
                .mapToObj(i -> tree(
                        i,
                        Document.of(stored.get(i)),
                        Numbers.index("tree_info", outputs[i], outputCount),
                        weights == null ? 1 : weights[i]))
                .toList();
    }

    /** After early stopping, the scikit-learn classes predict with the best round, and a plain booster with all. */
    private int treesInUse(Document model, int all) {
        Document attributes = learner.has("attributes") ? learner.object("attributes") : new Document(Map.of());
        if (!attributes.has("scikit_learn") || !attributes.has("best_iteration")) {
            return all;
        }
        long perRound =
                (long) outputCount * Math.max(1, count(model.object("gbtree_model_param"), "num_parallel_tree"));
        return (int) Math.min(all, (count(attributes, "best_iteration") + 1) * perRound);
    }

    private Tree tree(int number, Document tree, int output, double weight) {
        if (count(tree.object("tree_param"), "size_leaf_vector") > 1) {
            throw InvalidModel.unsupported("Its leaves are vectors. Train with multi_strategy=one_output_per_tree.");
        }
        double[] lefts = tree.numbers("left_children");
        double[] rights = tree.numbers("right_children", lefts.length);
        double[] features = tree.numbers("split_indices", lefts.length);
        double[] conditions = tree.numbers("split_conditions", lefts.length);
        double[] missingGoesLeft = tree.numbers("default_left", lefts.length);
        double[] types = tree.has("split_type") ? tree.numbers("split_type", lefts.length) : new double[lefts.length];
        Map<Integer, int[]> categories = categories(tree);
        return Tree.of(number, output, lefts.length, node -> {
            int left = (int) lefts[node];
            int right = (int) rights[node];
            if (left == NO_CHILD) {
                return new Node.Leaf(conditions[node] * weight);
            }
            int feature = Numbers.index("feature of a split", features[node], featureCount);
            boolean missingLeft = missingGoesLeft[node] != 0;
            if (types[node] == CATEGORICAL) {
                return new Node.Categorical(
                        feature, categories.getOrDefault(node, new int[0]), 0, !missingLeft, left, right);
            }
            // XGBoost goes left only below the threshold.
            return new Node.Numeric(
                    feature, Math.nextDown(conditions[node]), new Node.Missing(false, missingLeft), left, right);
        });
    }

    /** The categories that go right, by node. Each node's follow those of the one before. */
    private static Map<Integer, int[]> categories(Document tree) {
        double[] nodes = tree.numbers("categories_nodes");
        double[] sizes = tree.numbers("categories_sizes", nodes.length);
        double[] all = tree.numbers("categories");
        Map<Integer, int[]> byNode = new HashMap<>();
        int start = 0;
        for (int i = 0; i < nodes.length; i++) {
            int end = start + Numbers.index("categories_sizes", sizes[i], all.length - start + 1);
            byNode.put(
                    (int) nodes[i],
                    Arrays.stream(all, start, end)
                            .mapToInt(category -> (int) category)
                            .sorted()
                            .toArray());
            start = end;
        }
        return byNode;
    }

    private static int count(Document document, String name) {
        return Numbers.count(name, document.text(name, "0"));
    }
}
