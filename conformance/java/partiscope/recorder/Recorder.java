package partiscope.recorder;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.utils.internals.AppInfoParser;
import org.apache.kafka.common.utils.Utils;

/**
 * Plays scenarios side by side on one real broker. It reads a {@link Job} as one line of JSON and prints a
 * {@link Report} a line as takes finish. When its standard input closes, it stops everything that it started.
 */
public final class Recorder {
    /** All of a job's scenarios have the same broker settings. */
    record Job(int sideBySide, int attempts, List<Order> takes) { }

    /** A take in which the machine held anything up for longer than {@code delayLimit} is played again. */
    record Order(Scenario scenario, long delayLimit) { }

    record Report(int order, String kafka, long delay, boolean spoiled, List<String> lines) { }

    private final AtomicInteger takeNumbers = new AtomicInteger();
    private final Job job;
    private final Broker broker;
    private final KafkaProducer<String, String> producer;
    private final LoadProbe probe;

    private Recorder(Job job, Path folder) throws Exception {
        this.job = job;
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
        Path folder = Files.createTempDirectory("partiscope-kafka-");
        Runtime.getRuntime().addShutdownHook(new Thread(() -> cleanUp(folder)));
        CompletableFuture<String> json = new CompletableFuture<>();
        Threads.start(() -> {
            Child.obey(json::complete);
            System.exit(1);
        });
        Threads.runOrExit(() -> new Recorder(Scenario.JSON.readValue(json.get(), Job.class), folder).playAll());
        System.exit(0);
    }

    private void playAll() throws InterruptedException {
        Semaphore stages = new Semaphore(job.sideBySide());
        CountDownLatch unfinished = new CountDownLatch(job.takes().size());
        for (int index = 0; index < job.takes().size(); index++) {
            int order = index;
            stages.acquire();
            Threads.start(() -> {
                play(order);
                stages.release();
                unfinished.countDown();
            });
            // Takes that began together would also act together, and get in each other's way.
            Thread.sleep(370);
        }
        unfinished.await();
    }

    private void play(int index) throws Exception {
        Order order = job.takes().get(index);
        for (int attempt = 0; attempt < job.attempts(); attempt++) {
            String prefix = "take" + takeNumbers.incrementAndGet() + "-";
            Take.Result take = new Take(order.scenario(), prefix, broker, producer).play(probe, order.delayLimit());
            boolean spoiled = take.delay() > order.delayLimit();
            Report report = new Report(index, AppInfoParser.getVersion(), take.delay(), spoiled, take.lines());
            System.out.println(Scenario.JSON.writeValueAsString(report));
            if (!spoiled) {
                return;
            }
        }
    }

    private static void cleanUp(Path folder) {
        List<ProcessHandle> children = ProcessHandle.current().children().toList();
        children.forEach(ProcessHandle::destroyForcibly);
        children.forEach(child -> child.onExit().join());
        try {
            Utils.delete(folder.toFile());
        } catch (IOException failure) {
            System.err.println("could not delete " + folder + ": " + failure);
        }
    }
}
