package partiscope.cluster;

import java.util.List;
import java.util.Map;

/**
 * A cluster scenario, as {@code conformance/src/tools/script.rs} writes it. Times are microseconds. Settings are only
 * those that the file gives, so that Kafka's defaults are checked too.
 */
record Script(long duration, int brokers, int controllers, boolean elr, Map<String, String> settings,
              List<Topic> topics, List<Producer> producers, List<Action> actions) {
    record Topic(String name, List<List<Integer>> placement, int recordBytes, Map<String, String> settings) { }

    /** The keys take turns. */
    record Producer(String name, String topic, long recordsPerKilosecond, int recordBytes, List<String> keys,
                    Map<String, String> settings) { }

    /** The subject is a node, a producer or a topic. Each verb has only some of the other keys. */
    record Action(long at, String verb, String subject, String from, boolean unclean, List<List<Integer>> placement,
                  Integer partition, long count, List<Listed> records) { }

    /** A null value is a tombstone. */
    record Listed(String key, String value) { }

    boolean needsGates() {
        return actions.stream().anyMatch(action -> List.of("isolate", "lose-answer").contains(action.verb()));
    }
}
