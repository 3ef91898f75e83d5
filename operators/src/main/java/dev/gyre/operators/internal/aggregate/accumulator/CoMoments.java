package dev.gyre.operators.internal.aggregate.accumulator;

import dev.gyre.operators.internal.row.BinaryRow;
import dev.gyre.operators.internal.row.FieldWriter;

/**
 * Statistics of pairs, of which y is the dependent variable. Sums are of deviations from the means.
 *
 * <pre>
 * | count | mean of y | mean of x | sum of y·y | sum of x·x | sum of y·x |
 * </pre>
 */
public record CoMoments(int yColumn, int xColumn, Statistic statistic) implements Accumulator {
    private static final int Y = 8;
    private static final int X = 16;
    private static final int YY = 24;
    private static final int XX = 32;
    private static final int YX = 40;

    /** What is made of the sums. */
    public enum Statistic {
        CORR,
        COVAR_POP,
        COVAR_SAMP,
        REGR_R2,
        REGR_SLOPE,
        REGR_INTERCEPT,
        REGR_SXX,
        REGR_SYY,
        REGR_SXY
    }

    @Override
    public int bytes() {
        return YX + Double.BYTES;
    }

    @Override
    public void add(Cell cell, int at, BinaryRow row) {
        double count = cell.getDouble(at) + 1;
        double y = row.getDouble(yColumn);
        double x = row.getDouble(xColumn);
        double deltaY = y - cell.getDouble(at + Y);
        double deltaX = x - cell.getDouble(at + X);
        cell.putDouble(at, count);
        cell.addDouble(at + Y, deltaY / count);
        cell.addDouble(at + X, deltaX / count);
        cell.addDouble(at + YY, deltaY * (y - cell.getDouble(at + Y)));
        cell.addDouble(at + XX, deltaX * (x - cell.getDouble(at + X)));
        cell.addDouble(at + YX, deltaY * (x - cell.getDouble(at + X)));
    }

    @Override
    public void merge(Cell cell, int at, Cell later, int laterAt) {
        double left = cell.getDouble(at);
        double right = later.getDouble(laterAt);
        if (left == 0) {
            cell.put(at, later, laterAt, bytes());
        } else if (right != 0) {
            double share = right / (left + right);
            double deltaY = later.getDouble(laterAt + Y) - cell.getDouble(at + Y);
            double deltaX = later.getDouble(laterAt + X) - cell.getDouble(at + X);
            cell.putDouble(at, left + right);
            cell.addDouble(at + Y, deltaY * share);
            cell.addDouble(at + X, deltaX * share);
            cell.addDouble(at + YY, later.getDouble(laterAt + YY) + deltaY * deltaY * left * share);
            cell.addDouble(at + XX, later.getDouble(laterAt + XX) + deltaX * deltaX * left * share);
            cell.addDouble(at + YX, later.getDouble(laterAt + YX) + deltaY * deltaX * left * share);
        }
    }

    @Override
    public void write(Cell cell, int at, FieldWriter out, int index) {
        double count = cell.getDouble(at);
        double yy = cell.getDouble(at + YY);
        double xx = cell.getDouble(at + XX);
        double yx = cell.getDouble(at + YX);
        if (!defined(count, yy, xx)) {
            out.setNull(index);
            return;
        }
        out.setDouble(
                index,
                switch (statistic) {
                    case CORR -> yx / StrictMath.sqrt(yy * xx);
                    case COVAR_POP -> yx / count;
                    case COVAR_SAMP -> yx / (count - 1);
                    case REGR_R2 -> yy == 0 ? 1 : yx * yx / (yy * xx);
                    case REGR_SLOPE -> yx / xx;
                    case REGR_INTERCEPT -> cell.getDouble(at + Y) - yx / xx * cell.getDouble(at + X);
                    case REGR_SXX -> xx;
                    case REGR_SYY -> yy;
                    case REGR_SXY -> yx;
                });
    }

    private boolean defined(double count, double yy, double xx) {
        return switch (statistic) {
            case CORR -> yy * xx != 0;
            case COVAR_SAMP -> count > 1;
            case REGR_R2, REGR_SLOPE, REGR_INTERCEPT -> xx != 0;
            case COVAR_POP, REGR_SXX, REGR_SYY, REGR_SXY -> count > 0;
        };
    }
}
