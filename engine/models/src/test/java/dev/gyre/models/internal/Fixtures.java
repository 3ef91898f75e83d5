package dev.gyre.models.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.gyre.Gyre;
import dev.gyre.api.GyreException;
import java.net.URISyntaxException;
import java.nio.file.Path;
import java.util.List;

/** The models that {@code src/test/python} trained, and small ones whose scores are plain to see. */
final class Fixtures {
    static final String FRAUD_FEATURES =
            "amount, amount_to_avg_30d, txn_count_10m, txn_sum_10m, account_age_days, is_new_category, is_foreign, hour_of_day";

    private Fixtures() {}

    static Path path(String name) {
        try {
            return Path.of(Fixtures.class.getResource("/models").toURI()).resolve(name);
        } catch (URISyntaxException e) {
            throw new IllegalStateException(e);
        }
    }

    /** An XGBoost regression that gives 0 if its first feature is below 1, and else this score, also for a missing one. */
    static String stump(double score, String... features) {
        return """
            {"learner": {"feature_names": ["%s"], "objective": {"name": "reg:squarederror"},
              "learner_model_param": {"base_score": "0", "num_class": "0", "num_feature": "%d"},
              "gradient_booster": {"name": "gbtree", "model": {"gbtree_model_param": {"num_trees": "1"}, "tree_info": [0],
                "trees": [{"tree_param": {}, "left_children": [1, -1, -1], "right_children": [2, -1, -1],
                  "split_indices": [0, 0, 0], "split_conditions": [1.0, 0.0, %s], "default_left": [0, 0, 0]}]}}}}""".formatted(String.join("\", \"", features), features.length, score);
    }

    static String description(String flavor, String file) {
        return "flavors:\n  %s:\n    data: %s\n".formatted(flavor, file);
    }

    static List<Object> values(Gyre gyre, String sql) {
        return gyre.sql(sql).collectAsList().get(0).toList();
    }

    static void assertRefused(Runnable action, String condition, String reason) {
        assertThatThrownBy(action::run)
                .isInstanceOfSatisfying(
                        GyreException.class,
                        e -> assertThat(e.condition()).as(e.getMessage()).isEqualTo(condition))
                .hasMessageContaining(reason);
    }
}
