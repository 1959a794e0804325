package partiscope.recorder;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Decides whether a record throws, and follows the application's error policy when it does. */
final class Failures {
    enum Next { CARRY_ON, RESUBSCRIBE, REOPEN, EXIT }

    private final Role role;
    private final Scenario.ErrorPolicy policy;
    private final Consumer<String> report;
    /** How often each record has thrown, anywhere in the group. */
    private final Map<Long, Long> thrown = new ConcurrentHashMap<>();
    /** The record that this process last resubscribed over, and how often it has. */
    private String stumbledAt;
    private long resubscribes;
    private KafkaProducer<String, String> producer;

    Failures(Role role, Consumer<String> report) {
        this.role = role;
        this.report = report;
        policy = role.launch().app().onError();
    }

    void count(long id) {
        thrown.merge(id, 1L, Long::sum);
    }

    boolean succeeds(ConsumerRecord<String, String> record) {
        Payload payload = Payload.parse(record.value());
        if (thrown.getOrDefault(payload.id(), 0L) >= payload.fails()) {
            report.accept("processed " + role.spell(record));
            return true;
        }
        count(payload.id());
        report.accept("threw " + role.spell(record) + " " + payload.id());
        return false;
    }

    synchronized Next attempt(ConsumerRecord<String, String> record) throws Exception {
        if (succeeds(record)) {
            return Next.CARRY_ON;
        }
        String place = role.spell(record);
        Payload payload = Payload.parse(record.value());
        String retry = Scenario.variant(policy.retry());
        if (!place.equals(stumbledAt)) {
            stumbledAt = place;
            resubscribes = 0;
        }
        long retries = retry.equals("resend") ? payload.resends() : resubscribes;
        if (policy.retry().isNull() || policy.maxRetries() != null && retries >= policy.maxRetries()) {
            return giveUp(record, place);
        }
        if (retry.equals("resend")) {
            Payload again = new Payload(payload.id(), payload.fails(), retries + 1);
            send(policy.retry().get(retry).get("topic"), record, again);
            report.accept("resent " + place);
            return Next.CARRY_ON;
        }
        resubscribes++;
        report.accept("resubscribed " + place);
        return retry.equals("reopen") ? Next.REOPEN : Next.RESUBSCRIBE;
    }

    private Next giveUp(ConsumerRecord<String, String> record, String place) throws Exception {
        switch (Scenario.variant(policy.giveUp())) {
            case "drop" -> report.accept("dropped " + place);
            case "park" -> report.accept("parked " + place);
            case "dead-letter" -> {
                Payload harmless = new Payload(Payload.parse(record.value()).id(), 0, 0);
                send(policy.giveUp().get("dead-letter").get("topic"), record, harmless);
                report.accept("dead-lettered " + place);
            }
            case "exit" -> {
                return Next.EXIT;
            }
            default -> throw new IllegalArgumentException("cannot give up by " + policy.giveUp());
        }
        return Next.CARRY_ON;
    }

    private void send(JsonNode topicIndex, ConsumerRecord<String, String> record, Payload payload) throws Exception {
        if (producer == null) {
            producer = Payload.producer(role.bootstrap());
        }
        String topic = topicIndex.isNull() ? record.topic() : role.topic(topicIndex.asInt());
        int partition = record.partition() % producer.partitionsFor(topic).size();
        producer.send(new ProducerRecord<>(topic, partition, record.key(), payload.value())).get();
    }

    void close() {
        if (producer != null) {
            producer.close();
        }
    }
}
