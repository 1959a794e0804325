package partiscope.cluster;

import java.io.IOException;
import java.io.Writer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;

/** A node's properties file. */
final class Settings {
    private static final Map<String, String> LISTENERS = Map.of("controller.listener.names", "CONTROLLER",
        "inter.broker.listener.name", "BROKER",
        "listener.security.protocol.map", "BROKER:PLAINTEXT,CONTROLLER:PLAINTEXT");
    /** These only keep a node small. */
    private static final Map<String, String> SMALL = Map.of("num.network.threads", "1", "num.io.threads", "2",
        "background.threads", "2", "log.cleaner.dedupe.buffer.size", "2097152", "log.index.size.max.bytes", "1048576",
        "transaction.state.log.num.partitions", "1", "group.coordinator.threads", "1");

    private Settings() { }

    /** Later maps override earlier ones. The node's logs go beside the file. */
    @SafeVarargs
    static Path write(Path folder, Map<String, String>... layers) throws IOException {
        Properties settings = new Properties();
        settings.putAll(LISTENERS);
        settings.putAll(SMALL);
        settings.put("log.dirs", folder.resolve("logs").toString());
        for (Map<String, String> layer : layers) {
            settings.putAll(layer);
        }
        Path file = Files.createDirectories(folder).resolve("node.properties");
        try (Writer writer = Files.newBufferedWriter(file)) {
            settings.store(writer, null);
        }
        return file;
    }

    /** A whole cluster in one node. */
    static Path rehearsal(Path folder) throws IOException {
        String broker = Ports.address(Ports.reserve());
        String controller = Ports.address(Ports.reserve());
        return write(folder, Map.of("process.roles", "broker,controller", "node.id", "1",
            "listeners", "BROKER://" + broker + ",CONTROLLER://" + controller,
            "controller.quorum.voters", "1@" + controller, "broker.heartbeat.interval.ms", "100"));
    }
}
