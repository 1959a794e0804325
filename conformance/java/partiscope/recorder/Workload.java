package partiscope.recorder;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ListShareGroupOffsetsSpec;
import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.UnknownMemberIdException;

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
        var ends = ends();
        return partitions().stream().map(partition -> partition.toString().substring(prefix.length()) + " "
            + (commits.get(partition) == null ? "-" : commits.get(partition).offset()) + " "
            + ends.get(partition)).toList();
    }

    /** For each partition that a share group has begun, its name, its lag and its log end. */
    List<String> shareLags(String groupId) throws Exception {
        var offsets = admin.listShareGroupOffsets(Map.of(groupId, new ListShareGroupOffsetsSpec()))
            .partitionsToOffsetInfo(groupId).get();
        var ends = ends();
        return partitions().stream().filter(partition -> offsets.get(partition) != null)
            .map(partition -> partition.toString().substring(prefix.length()) + " "
                + offsets.get(partition).lag().orElseThrow() + " " + ends.get(partition)).toList();
    }

    /** Kafka refuses this while the group has members. Returns whether it took place. */
    boolean reset(String groupId, Scenario.Reposition reset) throws Exception {
        var commits = admin.listConsumerGroupOffsets(groupId).partitionsToOffsetAndMetadata().get();
        Map<TopicPartition, OffsetAndMetadata> moved = new HashMap<>();
        ends().forEach((partition, end) -> {
            OffsetAndMetadata commit = commits.get(partition);
            if (reset.covers(partition, this::name) && (commit != null || reset.topic() != null)) {
                moved.put(partition, new OffsetAndMetadata(reset.locate(commit == null ? 0 : commit.offset(), end)));
            }
        });
        try {
            admin.alterConsumerGroupOffsets(groupId, moved).all().get();
            return true;
        } catch (ExecutionException failure) {
            if (failure.getCause() instanceof UnknownMemberIdException) {
                return false;
            }
            throw failure;
        }
    }

    private Map<TopicPartition, Long> ends() throws Exception {
        var latest = partitions().stream().collect(Collectors.toMap(each -> each, each -> OffsetSpec.latest()));
        return admin.listOffsets(latest).all().get().entrySet().stream()
            .collect(Collectors.toMap(Map.Entry::getKey, end -> end.getValue().offset()));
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
