package partiscope.recorder;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.AcknowledgeType;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaShareConsumer;
import org.apache.kafka.common.TopicIdPartition;
import org.apache.kafka.common.serialization.StringDeserializer;

/** The user's code around one real share consumer, which gives its verdict on each record. */
final class ShareApplication extends Program {
    private static final long REST_MICROS = 20_000;

    /** The latest verdict on each record, by its place. */
    private final Map<String, AcknowledgeType> verdicts = new HashMap<>();
    private KafkaShareConsumer<String, String> consumer;

    ShareApplication(Role role, Consumer<Event> events) {
        super(role, events);
    }

    @Override
    void live() {
        consumer = new KafkaShareConsumer<>(role.shareSettings(), new StringDeserializer(), new StringDeserializer());
        report.accept("id " + Internals.memberId(consumer));
        consumer.setAcknowledgementCommitCallback(this::hearAnswer);
        consumer.subscribe(role.subscription());
        while (!stopping) {
            // A longer poll would spin whenever a heartbeat is due.
            ConsumerRecords<String, String> batch = consumer.poll(Duration.ZERO);
            handle(batch);
            pace.work(batch.isEmpty() ? REST_MICROS : 0);
        }
        consumer.close();
    }

    private void handle(ConsumerRecords<String, String> batch) {
        batch.forEach(record ->
            report.accept("delivered " + role.spell(record) + " " + record.deliveryCount().orElseThrow()));
        for (ConsumerRecord<String, String> record : batch) {
            pace.work(app.process());
            AcknowledgeType onThrow = app.share().equals("reject") ? AcknowledgeType.REJECT : AcknowledgeType.RELEASE;
            AcknowledgeType verdict = failures.succeeds(record) ? AcknowledgeType.ACCEPT : onThrow;
            consumer.acknowledge(record, verdict);
            verdicts.put(role.spell(record), verdict);
        }
    }

    private void hearAnswer(Map<TopicIdPartition, Set<Long>> answered, Exception failure) {
        answered.forEach((partition, offsets) -> offsets.stream().sorted().forEach(offset -> {
            String place = role.spell(partition.topicPartition()) + " " + offset;
            report.accept("verdict " + place + " " + (failure == null ? verdicts.get(place) : "refused"));
        }));
    }
}
