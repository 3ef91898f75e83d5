package dev.gyre.io.delta.internal;

import dev.gyre.DataFrame;
import java.util.List;

/** Rows of every type, with their extremes and nulls, in SQL that Gyre and Spark both run. */
public final class EveryType {
    /** What both Delta and Parquet hold. */
    public static final String ROWS = """
            SELECT 1 AS id, true AS yes, CAST(-128 AS TINYINT) AS tiny, CAST(-32768 AS SMALLINT) AS small, -2147483648 AS whole,
              -9223372036854775807L AS big, CAST(-1.5 AS FLOAT) AS single, -2.5E300 AS wide,
              CAST(-1234567.89 AS DECIMAL(9,2)) AS d9, CAST(-12345678901234.5678 AS DECIMAL(18,4)) AS d18,
              CAST(-9999999999999999999 AS DECIMAL(19,0)) AS d19, CAST(-9999999999999999999999999999.9999999999 AS DECIMAL(38,10)) AS d38,
              'a/b c%20+é=😀' AS words, X'00FF80' AS bytes, DATE'1000-01-02' AS born, TIMESTAMP'1969-12-31 23:59:59.999999' AS seen,
              TIMESTAMP_NTZ'2025-03-30 02:30:00.000001' AS wall, array(1, NULL, 3) AS list, map('a', array('x', NULL), 'b', NULL) AS pairs,
              named_struct('n', 1, 'deep', array(named_struct('t', 'x', 'd', CAST(1 AS DECIMAL(30,2))), NULL)) AS nested
            UNION ALL SELECT 2, false, CAST(127 AS TINYINT), CAST(32767 AS SMALLINT), 2147483647, 9223372036854775807L,
              CAST('NaN' AS FLOAT), CAST('Infinity' AS DOUBLE), CAST(0 AS DECIMAL(9,2)), CAST(0.0001 AS DECIMAL(18,4)),
              CAST(9999999999999999999 AS DECIMAL(19,0)), CAST(0.0000000001 AS DECIMAL(38,10)), ' z', X'', DATE'9999-12-31',
              TIMESTAMP'9999-12-31 23:59:59.999999', TIMESTAMP_NTZ'0001-01-01 00:00:00', CAST(array() AS ARRAY<INT>),
              CAST(map() AS MAP<STRING, ARRAY<STRING>>), CAST(named_struct('n', NULL, 'deep', NULL) AS STRUCT<n: INT, deep: ARRAY<STRUCT<t: STRING, d: DECIMAL(30,2)>>>)
            UNION ALL SELECT 3, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL
            """;

    /** With the types that only Parquet holds. */
    public static final String WITH_INTERVALS =
            "SELECT *, INTERVAL '-1 02:03:04.000005' DAY TO SECOND AS span, INTERVAL '1-2' YEAR TO MONTH AS age FROM ("
                    + ROWS + ")";

    public static final List<String> PARTITION_COLUMNS = List.of(
            "yes", "tiny", "small", "whole", "big", "single", "wide", "d9", "d38", "words", "born", "seen", "wall");

    private EveryType() {}

    /** Each row as JSON, by which rows of any type compare. */
    public static List<String> json(DataFrame rows) {
        return texts(rows.selectExpr("to_json(struct(*))"));
    }

    /** The first column as text. */
    public static List<String> texts(DataFrame rows) {
        return rows.collectAsList().stream()
                .map(row -> String.valueOf(row.get(0)))
                .toList();
    }
}
