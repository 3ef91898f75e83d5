package dev.gyre.operators.internal.aggregate;

import static dev.gyre.operators.internal.aggregate.AggregateFunction.declare;

import dev.gyre.api.DataType;
import dev.gyre.operators.internal.aggregate.AggregateFunction.Typed;
import dev.gyre.operators.internal.aggregate.accumulator.CoMoments;
import dev.gyre.operators.internal.aggregate.accumulator.Moments;
import java.util.List;

/** Spread, shape, correlation and regression. */
final class StatisticFunctions {
    private StatisticFunctions() {}

    static List<AggregateFunction> all() {
        return List.of(
                single(
                        "var_samp variance",
                        "The variance of a sample; null for one value.",
                        Moments.Statistic.VAR_SAMP),
                single("var_pop", "The variance of a population.", Moments.Statistic.VAR_POP),
                single(
                        "stddev_samp stddev std",
                        "The standard deviation of a sample; null for one value.",
                        Moments.Statistic.STDDEV_SAMP),
                single("stddev_pop", "The standard deviation of a population.", Moments.Statistic.STDDEV_POP),
                single("skewness", "The skewness; null if all values are equal.", Moments.Statistic.SKEWNESS),
                single("kurtosis", "The excess kurtosis; null if all values are equal.", Moments.Statistic.KURTOSIS),
                paired("corr", "Pearson's correlation; null if either side is constant.", CoMoments.Statistic.CORR),
                paired("covar_pop", "The covariance of a population.", CoMoments.Statistic.COVAR_POP),
                paired("covar_samp", "The covariance of a sample; null for one pair.", CoMoments.Statistic.COVAR_SAMP),
                paired("regr_slope", "The slope of the least-squares line.", CoMoments.Statistic.REGR_SLOPE),
                paired(
                        "regr_intercept",
                        "The value of the least-squares line where x is 0.",
                        CoMoments.Statistic.REGR_INTERCEPT),
                paired("regr_r2", "The share of y's variance that the line explains.", CoMoments.Statistic.REGR_R2),
                paired("regr_sxx", "The sum of the squared deviations of x.", CoMoments.Statistic.REGR_SXX),
                paired("regr_syy", "The sum of the squared deviations of y.", CoMoments.Statistic.REGR_SYY),
                paired("regr_sxy", "The sum of the products of both deviations.", CoMoments.Statistic.REGR_SXY));
    }

    private static AggregateFunction single(String names, String doc, Moments.Statistic statistic) {
        return declare(
                names,
                "value",
                doc,
                request -> {
                    request.only();
                    return Typed.nullable(DataType.DOUBLE, request.asDouble(0));
                },
                binding -> new Moments(binding.column(binding.argument(0)), statistic));
    }

    private static AggregateFunction paired(String name, String doc, CoMoments.Statistic statistic) {
        return declare(
                name,
                "y, x",
                doc,
                request -> {
                    request.call().requireCount(2);
                    return Typed.nullable(DataType.DOUBLE, request.asDouble(0), request.asDouble(1));
                },
                binding -> new CoMoments(
                        binding.column(binding.argument(0)), binding.column(binding.argument(1)), statistic));
    }
}
