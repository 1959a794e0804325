package partiscope.recorder;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;

/** One take's topics and the records written to them. */
final class Workload {
    private static final long TICK_MICROS = 100_000;

    private final Scenario scenario;
    private final String prefix;
    private final Admin admin;
    private final KafkaProducer<String, String> producer;
    private final AtomicIntegerArray partitionCounts;
    private final AtomicLong nextId = new AtomicLong();

    Workload(Scenario scenario, String prefix, Admin admin, KafkaProducer<String, String> producer) throws Exception {
        this.scenario = scenario;
        this.prefix = prefix;
        this.admin = admin;
        this.producer = producer;
        partitionCounts = new AtomicIntegerArray(
            scenario.topics().stream().mapToInt(Scenario.Topic::partitions).toArray());
        admin.createTopics(scenario.topics().stream()
            .map(topic -> new NewTopic(prefix + topic.name(), topic.partitions(), (short) 1)).toList()).all().get();
        scenario.topics().forEach(topic -> producer.partitionsFor(prefix + topic.name()));
    }

    void commitZero(String groupId) throws Exception {
        Map<TopicPartition, OffsetAndMetadata> zeros = new HashMap<>();
        partitions().forEach(partition -> zeros.put(partition, new OffsetAndMetadata(0)));
        admin.alterConsumerGroupOffsets(groupId, zeros).all().get();
    }

    /** Writes each topic's background records, dealt over its partitions in turn, until the scenario ends. */
    void flow(long zero, BooleanSupplier over) throws InterruptedException {
        long[] sent = new long[partitionCounts.length()];
        for (long at = TICK_MICROS; at < scenario.duration() && !over.getAsBoolean(); at += TICK_MICROS) {
            Event.sleepUntil(zero + at);
            for (int topic = 0; topic < sent.length; topic++) {
                long due = scenario.topics().get(topic).recordsPerKilosecond() * (at / 1000) / 1_000_000;
                for (; sent[topic] < due; sent[topic]++) {
                    send(topic, (int) (sent[topic] % partitionCounts.get(topic)), null, 0);
                }
            }
        }
    }

    void produce(Scenario.Produce produce) {
        int topic = produce.topic();
        if (produce.records().keyed() != null) {
            produce.records().keyed().forEach(keyed -> send(topic, produce.partition(), keyed.key(), produce.fails()));
            return;
        }
        for (long number = 0; number < produce.records().count(); number++) {
            int inTurn = (int) (number % partitionCounts.get(topic));
            send(topic, produce.partition() == null ? inTurn : produce.partition(), null, produce.fails());
        }
    }

    void grow(int topic, int count) throws Exception {
        admin.createPartitions(Map.of(name(topic), NewPartitions.increaseTo(count))).all().get();
        partitionCounts.set(topic, count);
    }

    /** For each partition, its name, the group's commit (or a dash) and its log end. */
    List<String> offsets(String groupId) throws Exception {
        var commits = admin.listConsumerGroupOffsets(groupId).partitionsToOffsetAndMetadata().get();
        var latest = partitions().stream().collect(Collectors.toMap(each -> each, each -> OffsetSpec.latest()));
        var ends = admin.listOffsets(latest).all().get();
        return partitions().stream().map(partition -> partition.toString().substring(prefix.length()) + " "
            + (commits.get(partition) == null ? "-" : commits.get(partition).offset()) + " "
            + ends.get(partition).offset()).toList();
    }

    private void send(int topic, Integer partition, String key, long fails) {
        String value = new Payload(nextId.getAndIncrement(), fails, 0).value();
        producer.send(new ProducerRecord<>(name(topic), partition, key, value));
    }

    private String name(int topic) {
        return prefix + scenario.topics().get(topic).name();
    }

    private List<TopicPartition> partitions() {
        List<TopicPartition> partitions = new ArrayList<>();
        for (int topic = 0; topic < partitionCounts.length(); topic++) {
            for (int number = 0; number < partitionCounts.get(topic); number++) {
                partitions.add(new TopicPartition(name(topic), number));
            }
        }
        return partitions;
    }
}
