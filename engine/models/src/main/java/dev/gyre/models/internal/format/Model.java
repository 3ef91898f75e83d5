package dev.gyre.models.internal.format;

import java.util.List;

/** A trained model. It never changes, and any number of threads may score with it. */
public interface Model {
    int featureCount();

    /** In the order of the features, or empty if the model was trained without names. */
    List<String> featureNames();

    /** How many numbers a score has: one for a regression and for two classes, else one for each class or target. */
    int outputCount();

    Scorer newScorer();

    /** One thread's working memory for a model. */
    interface Scorer {
        /** Takes NaN for a missing feature. The scores lead the array, which is valid until the next call. */
        double[] score(double[] features);
    }
}
