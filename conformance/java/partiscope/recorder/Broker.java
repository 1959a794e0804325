package partiscope.recorder;

import java.io.IOException;
import java.io.Writer;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.ShareGroupDescription;

/** The broker that all takes share, side by side. It listens on 127.0.0.1 only. */
final class Broker {
    static final String HOST = "127.0.0.1";

    final String address;
    final Admin admin;
    /** Each leads to a listener of its own, which advertises the relay, so a client never finds a way around it. */
    final Queue<Relay> relays = new ConcurrentLinkedQueue<>();
    private final Map<String, Consumer<Event>> watchers = new ConcurrentHashMap<>();

    Broker(Path folder, Scenario.BrokerConfig config, int relayCount) throws Exception {
        List<ServerSocket> reserved = new ArrayList<>();
        address = HOST + ":" + reserve(reserved);
        String controller = HOST + ":" + reserve(reserved);
        String listeners = "PLAIN://" + address + ",CONTROLLER://" + controller;
        String advertised = listeners;
        String protocols = "PLAIN:PLAINTEXT,CONTROLLER:PLAINTEXT";
        for (int number = 0; number < relayCount; number++) {
            int port = reserve(reserved);
            Relay relay = new Relay(port);
            relays.add(relay);
            listeners += ",RELAY" + number + "://" + HOST + ":" + port;
            advertised += ",RELAY" + number + "://" + relay.address();
            protocols += ",RELAY" + number + ":PLAINTEXT";
        }
        Properties settings = settings(config);
        settings.putAll(Map.of("listeners", listeners, "advertised.listeners", advertised,
            "listener.security.protocol.map", protocols, "controller.quorum.voters", "1@" + controller,
            "log.dirs", folder.resolve("logs").toString()));
        Path file = folder.resolve("broker.properties");
        try (Writer writer = Files.newBufferedWriter(file)) {
            settings.store(writer, null);
        }
        for (ServerSocket socket : reserved) {
            socket.close();
        }
        new Child(BrokerMain.class, List.of("-Xmx1g", "-Xmn32m"), List.of(file.toString()), this::route);
        admin = Admin.create(Map.of("bootstrap.servers", address));
    }

    /** Passes on the coordinator's events for one group, without the group's name. */
    void watch(String groupId, Consumer<Event> watcher) {
        watchers.put(groupId, watcher);
    }

    ShareGroupDescription describeShareGroup(String groupId) throws Exception {
        return admin.describeShareGroups(List.of(groupId)).all().get().get(groupId);
    }

    private void route(Event event) {
        String[] parts = event.text().split(" ", 2);
        watchers.getOrDefault(parts[0], unwatched -> { }).accept(new Event(event.micros(), parts[1]));
    }

    private static Properties settings(Scenario.BrokerConfig config) {
        Properties settings = new Properties();
        settings.putAll(Map.of("process.roles", "broker,controller", "node.id", "1",
            "controller.listener.names", "CONTROLLER", "inter.broker.listener.name", "PLAIN",
            "offsets.topic.replication.factor", "1", "offsets.topic.num.partitions", "1",
            "auto.create.topics.enable", "false"));
        settings.putAll(Map.of("share.coordinator.state.topic.replication.factor", "1",
            "share.coordinator.state.topic.min.isr", "1", "share.coordinator.state.topic.num.partitions", "1"));
        // These only keep the broker small.
        settings.putAll(Map.of("num.network.threads", "1", "num.io.threads", "4",
            "log.cleaner.dedupe.buffer.size", "2097152", "log.index.size.max.bytes", "1048576"));
        settings.putAll(Map.of(
            "group.initial.rebalance.delay.ms", String.valueOf(config.initialRebalanceDelay() / 1000),
            "group.min.session.timeout.ms", String.valueOf(config.minSessionTimeout() / 1000),
            "group.max.session.timeout.ms", String.valueOf(config.maxSessionTimeout() / 1000),
            "group.max.size", String.valueOf(config.maxGroupSize())));
        Scenario.ConsumerGroups consumer = config.consumer();
        if (consumer != null) {
            putBounded(settings, "group.consumer.%ssession.timeout.ms", consumer.sessionTimeout());
            putBounded(settings, "group.consumer.%sheartbeat.interval.ms", consumer.heartbeatInterval());
            putBounded(settings, "group.consumer.%sassignment.interval.ms", consumer.assignmentInterval());
            settings.putAll(Map.of("group.consumer.max.size", String.valueOf(consumer.maxSize()),
                "group.consumer.assignors", String.join(",", consumer.assignors()),
                "group.consumer.migration.policy", consumer.migrationPolicy()));
        }
        Scenario.ShareGroups share = config.share();
        if (share != null) {
            putBounded(settings, "group.share.%srecord.lock.duration.ms", share.lockDuration());
            settings.putAll(Map.of("group.share.delivery.count.limit", String.valueOf(share.deliveryLimit()),
                "group.share.partition.max.record.locks", String.valueOf(share.maxLocks())));
        }
        return settings;
    }

    private static void putBounded(Properties settings, String pattern, Scenario.Bounded time) {
        settings.putAll(Map.of(pattern.formatted("min."), Role.millis(time.min()),
            pattern.formatted(""), Role.millis(time.value()), pattern.formatted("max."), Role.millis(time.max())));
    }

    static ServerSocket listen() throws IOException {
        return new ServerSocket(0, 0, InetAddress.getByName(HOST));
    }

    private static int reserve(List<ServerSocket> reserved) throws IOException {
        reserved.add(listen());
        return reserved.get(reserved.size() - 1).getLocalPort();
    }
}
