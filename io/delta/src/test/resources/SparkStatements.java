import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.apache.spark.sql.Dataset;
import org.apache.spark.sql.Row;
import org.apache.spark.sql.SparkSession;

/** Runs each line of a file as SQL on Spark, and writes a line for each: its rows as sorted JSON. */
public final class SparkStatements {
    public static void main(String[] arguments) throws Exception {
        Path folder = Path.of(arguments[0]);
        SparkSession spark = SparkSession.builder()
                .master("local[1]")
                .config("spark.ui.enabled", false)
                .config("spark.driver.host", "127.0.0.1")
                .config("spark.driver.bindAddress", "127.0.0.1")
                .config("spark.log.level", "ERROR")
                .config("spark.sql.session.timeZone", "UTC")
                .config("spark.sql.shuffle.partitions", 1)
                .config("spark.databricks.delta.snapshotPartitions", 1)
                .config(
                        "spark.sql.warehouse.dir",
                        folder.resolve("spark-warehouse").toString())
                .config("spark.sql.extensions", "io.delta.sql.DeltaSparkSessionExtension")
                .config("spark.sql.catalog.spark_catalog", "org.apache.spark.sql.delta.catalog.DeltaCatalog")
                .getOrCreate();
        try (PrintWriter answers = new PrintWriter(folder.resolve("answers").toFile(), StandardCharsets.UTF_8)) {
            for (String statement : Files.readAllLines(folder.resolve("statements"))) {
                Dataset<Row> rows = spark.sql(statement);
                answers.println(rows.schema().simpleString()
                        + rows.toJSON().collectAsList().stream().sorted().toList());
            }
        } finally {
            spark.stop();
        }
    }
}
