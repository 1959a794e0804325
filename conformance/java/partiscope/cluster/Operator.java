package partiscope.cluster;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitionReassignment;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.common.ElectionType;
import org.apache.kafka.common.TopicPartition;

/** What a person does with Kafka's command-line tools. Like them, it connects afresh, and learns who is alive. */
final class Operator implements AutoCloseable {
    private final Admin admin;

    Operator(String bootstrap) {
        admin = Admin.create(Map.of("bootstrap.servers", bootstrap, "client.id", Network.CLIENT + "operator"));
    }

    void create(Script.Topic topic) throws Exception {
        Map<Integer, List<Integer>> placement = new HashMap<>();
        topic.placement().forEach(replicas -> placement.put(placement.size(), replicas));
        admin.createTopics(List.of(new NewTopic(topic.name(), placement).configs(topic.settings()))).all().get();
    }

    /** A partition that needs no election, or has no candidate, is left as it is. */
    void elect(Script.Topic topic, boolean unclean) throws Exception {
        Set<TopicPartition> partitions = IntStream.range(0, topic.placement().size())
            .mapToObj(number -> new TopicPartition(topic.name(), number)).collect(Collectors.toSet());
        admin.electLeaders(unclean ? ElectionType.UNCLEAN : ElectionType.PREFERRED, partitions).partitions().get();
    }

    void reassign(String topic, List<List<Integer>> placement) throws Exception {
        Map<TopicPartition, Optional<NewPartitionReassignment>> targets = new HashMap<>();
        placement.forEach(replicas -> targets.put(new TopicPartition(topic, targets.size()),
            Optional.of(new NewPartitionReassignment(replicas))));
        admin.alterPartitionReassignments(targets).all().get();
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
    }
}
