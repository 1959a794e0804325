package partiscope.cluster;

import java.io.OutputStream;
import java.io.PrintStream;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import kafka.server.BrokerServer;
import kafka.server.KafkaConfig;
import kafka.server.KafkaRaftServer;
import kafka.server.SharedServer;
import kafka.tools.StorageTool;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.storage.internals.log.UnifiedLog;
import partiscope.recorder.Child;
import partiscope.recorder.Event;
import partiscope.recorder.Tap;
import partiscope.recorder.Threads;
import scala.Some;

/** Runs one broker or controller at a time, as {@code kafka.Kafka} does, and reports what it sees in it. */
final class NodeMain {
    /** The answer to every order but {@code start}. */
    static final String DONE = "done";

    private volatile KafkaRaftServer server;
    private volatile LogWatcher logs;

    private NodeMain() { }

    public static void main(String[] arguments) {
        Tap.installFor(Set.of(UnifiedLog.class.getName()));
        Threads.runOrExit(() -> rehearse(arguments[0]));
        NodeMain node = new NodeMain();
        Child.reportReady();
        Pulse.start(late -> Child.report(Event.now("late " + late)), node::look);
        Child.obey(order -> Threads.start(() -> node.obey(order.split(" ", 2))));
        Runtime.getRuntime().halt(0);
    }

    private void obey(String[] order) throws Exception {
        switch (order[0]) {
            case "start" -> {
                start(order[1]);
                return;
            }
            case "format" -> {
                String[] words = order[1].split(" ", 3);
                format(words[2], words[0], Boolean.parseBoolean(words[1]));
            }
            case "read" -> {
                if (logs != null) {
                    logs.reportContents();
                }
            }
            case "shut-down" -> shutDown();
            case "exit" -> System.exit(0);
            default -> throw new IllegalArgumentException("unknown order " + order[0]);
        }
        Child.report(Event.now(DONE));
    }

    private void start(String file) throws Exception {
        KafkaRaftServer starting = new KafkaRaftServer(config(file), Time.SYSTEM);
        server = starting;
        if (part(starting, "broker") instanceof Some<?> broker) {
            LogWatcher watcher = new LogWatcher((BrokerServer) broker.get());
            Tap.listen(watcher::hear);
            starting.startup();
            logs = watcher;
        } else {
            starting.startup();
            ((SharedServer) part(starting, "sharedServer")).loader().installPublishers(List.of(new MetadataWatcher()))
                .get();
        }
        Child.report(Event.now("serving"));
    }

    private void look() {
        LogWatcher watcher = logs;
        if (watcher != null) {
            watcher.look();
        }
    }

    private void shutDown() {
        logs = null;
        if (server != null) {
            server.shutdown();
            server = null;
        }
    }

    /** Lives one cluster's life, so that loading classes takes no time out of a take. */
    private static void rehearse(String file) throws Exception {
        format(file, Uuid.randomUuid().toString(), true);
        KafkaConfig config = config(file);
        KafkaRaftServer server = new KafkaRaftServer(config, Time.SYSTEM);
        server.startup();
        Map<String, Object> settings = Map.of("enable.metrics.push", false, "retry.backoff.ms", 20,
            "bootstrap.servers", Ports.address(config.listeners().head().port()));
        try (var producer = new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer())) {
            producer.send(new ProducerRecord<>("rehearsal", "")).get();
        }
        server.shutdown();
    }

    private static void format(String file, String clusterId, boolean elr) {
        List<String> command = new ArrayList<>(List.of("format", "--config", file, "--cluster-id=" + clusterId));
        if (!elr) {
            command.addAll(List.of("--feature", "eligible.leader.replicas.version=0"));
        }
        StorageTool.execute(command.toArray(String[]::new), new PrintStream(OutputStream.nullOutputStream()));
    }

    private static KafkaConfig config(String file) throws Exception {
        return KafkaConfig.fromProps(Utils.loadProps(file), false);
    }

    private static Object part(KafkaRaftServer server, String name) throws ReflectiveOperationException {
        Method getter = KafkaRaftServer.class.getDeclaredMethod(name);
        getter.setAccessible(true);
        return getter.invoke(server);
    }
}
