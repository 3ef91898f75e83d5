package dev.gyre.io.jdbc.internal;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;

/** H2 stands for the databases that get standard SQL. */
class EmbeddedDatabaseTest extends JdbcBehaviour {
    @Override
    String url() {
        return "jdbc:h2:mem:gyre;DB_CLOSE_DELAY=-1;USER=gyre";
    }

    @Override
    String password() {
        return "s3cret-of-h2";
    }

    @Test
    void anAddressHoldsNoCredentials() {
        for (String url : List.of(
                "jdbc:none://host/db?user=u&password=hunter2",
                "jdbc:none://host;password=hunter2",
                "jdbc:none://u:hunter2@host/db",
                "jdbc:none:thin:u/hunter2@host:1521/db",
                "jdbc:none://(host=host,password=hunter2)/db")) {
            assertThatThrownBy(() -> gyre.read()
                            .format("jdbc")
                            .option("url", url)
                            .option("dbtable", "t")
                            .load())
                    .hasMessageContainingAll("No JDBC driver", "host")
                    .hasMessageNotContaining("hunter2");
        }
    }
}
