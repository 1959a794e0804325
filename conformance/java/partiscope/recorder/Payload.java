package partiscope.recorder;

import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.serialization.StringSerializer;

/** A record's value: which record it is, how many attempts at it throw, and how often it has been resent. */
record Payload(long id, long fails, long resends) {
    static KafkaProducer<String, String> producer(String bootstrap) {
        Map<String, Object> settings = Map.of("bootstrap.servers", bootstrap, "enable.metrics.push", false,
            "metadata.max.idle.ms", Integer.MAX_VALUE);
        return new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer());
    }

    static Payload parse(String value) {
        String[] numbers = value.split(" ");
        return new Payload(Long.parseLong(numbers[0]), Long.parseLong(numbers[1]), Long.parseLong(numbers[2]));
    }

    String value() {
        return id + " " + fails + " " + resends;
    }
}
