package partiscope.recorder;

import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.CooperativeStickyAssignor;
import org.apache.kafka.clients.consumer.RangeAssignor;
import org.apache.kafka.clients.consumer.RoundRobinAssignor;
import org.apache.kafka.clients.consumer.StickyAssignor;
import org.apache.kafka.common.TopicPartition;

/** All that one consumer process is told. Every topic and group of a take bears its {@code prefix} on the broker. */
record Role(String bootstrap, String prefix, List<String> topics, String group, String clientId,
            Scenario.Launch launch) {
    private static final Map<String, Class<?>> ASSIGNORS = Map.of("range", RangeAssignor.class,
        "roundrobin", RoundRobinAssignor.class, "sticky", StickyAssignor.class,
        "cooperative-sticky", CooperativeStickyAssignor.class);

    String topic(int index) {
        return prefix + topics.get(index);
    }

    /** A partition as the scenario names it. */
    String spell(TopicPartition partition) {
        return partition.toString().substring(prefix.length());
    }

    /** A record's partition and offset. */
    String spell(ConsumerRecord<?, ?> record) {
        return spell(new TopicPartition(record.topic(), record.partition())) + " " + record.offset();
    }

    /** Each partition after a space, by topic and then by number. */
    String spell(Collection<TopicPartition> partitions) {
        return partitions.stream()
            .sorted(Comparator.comparing(TopicPartition::topic).thenComparing(TopicPartition::partition))
            .map(partition -> " " + spell(partition)).collect(Collectors.joining());
    }

    List<String> subscription() {
        return launch.app().source().subscribe().stream().map(this::topic).toList();
    }

    Map<String, Object> consumerSettings() {
        Scenario.Config config = launch.config();
        Map<String, Object> settings = commonSettings();
        settings.put("group.instance.id", launch.instanceId());
        settings.put("enable.auto.commit", config.autoCommit());
        settings.put("auto.commit.interval.ms", millis(config.autoCommitInterval()));
        settings.put("auto.offset.reset", config.offsetReset());
        if (config.protocol() == null) {
            settings.put("group.protocol", "classic");
            settings.put("session.timeout.ms", millis(config.sessionTimeout()));
            settings.put("heartbeat.interval.ms", millis(config.heartbeatInterval()));
            settings.put("partition.assignment.strategy", config.assignors().stream().map(ASSIGNORS::get).toList());
        } else {
            settings.put("group.protocol", config.protocol());
            settings.put("group.remote.assignor", config.remoteAssignor());
        }
        return settings;
    }

    Map<String, Object> shareSettings() {
        Map<String, Object> settings = commonSettings();
        settings.put("share.acknowledgement.mode", "explicit");
        settings.put("share.acquire.mode", "record_limit");
        return settings;
    }

    private Map<String, Object> commonSettings() {
        Scenario.Config config = launch.config();
        Map<String, Object> settings = new HashMap<>();
        settings.put("bootstrap.servers", bootstrap);
        settings.put("group.id", prefix + group);
        settings.put("client.id", clientId);
        settings.put("max.poll.interval.ms", millis(config.maxPollInterval()));
        settings.put("max.poll.records", config.maxPollRecords());
        settings.put("metadata.max.age.ms", millis(config.metadataMaxAge()));
        // Consumers of many takes share a JVM and their names, which JMX would refuse.
        settings.put("metric.reporters", "");
        settings.put("enable.metrics.push", false);
        return settings;
    }

    static String millis(long micros) {
        return String.valueOf(micros / 1000);
    }
}
