package partiscope.recorder;

import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;

/** Plays scenarios of consumers side by side on one real broker. All of a job's have the same broker settings. */
public final class Recorder implements Studio.Stage<Scenario> {
    private final AtomicInteger takeNumbers = new AtomicInteger();
    private final Broker broker;
    private final KafkaProducer<String, String> producer;
    private final LoadProbe probe;

    private Recorder(Studio.Job<Scenario> job, Path folder) throws Exception {
        Scenario.BrokerConfig config = job.takes().get(0).scenario().broker();
        long isolated = job.takes().stream().map(order -> new Cast(order.scenario()))
            .mapToLong(cast -> cast.pods.stream().filter(cast::getsIsolated).count()).sum();
        broker = new Broker(folder, config, (int) isolated * job.attempts());
        broker.admin.createTopics(List.of(new NewTopic(Host.REHEARSAL_TOPIC, 1, (short) 1))).all().get();
        producer = Payload.producer(broker.address);
        producer.send(new ProducerRecord<>(Host.REHEARSAL_TOPIC, new Payload(0, 0, 0).value())).get();
        Host.rehearse(broker.address, null, config.rehearsalSession());
        Host.rehearse(broker.address, "consumer", config.rehearsalSession());
        probe = new LoadProbe(broker);
    }

    public static void main(String[] arguments) throws Exception {
        Tap.install();
        Studio.run(Scenario.class, Recorder::new);
    }

    @Override
    public Studio.Result play(Studio.Order<Scenario> order) throws Exception {
        String prefix = "take" + takeNumbers.incrementAndGet() + "-";
        return new Take(order.scenario(), prefix, broker, producer).play(probe, order.delayLimit());
    }
}
