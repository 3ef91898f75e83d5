package dev.gyre.kafka.local;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import org.apache.kafka.clients.admin.TopicDescription;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LocalKafkaTest {
    @Test
    void aBrokerComesBackWithItsTopics(@TempDir Path folder) throws Exception {
        try (LocalKafka kafka = LocalKafka.start(folder)) {
            kafka.createTopic("payments", 2);
            kafka.stopBroker(0);
            kafka.startBroker(0);

            TopicDescription topic = kafka.admin()
                    .describeTopics(List.of("payments"))
                    .allTopicNames()
                    .get()
                    .get("payments");

            assertThat(topic.partitions()).hasSize(2);
            assertThat(kafka.bootstrapServers()).startsWith("127.0.0.1:");
        }
    }
}
