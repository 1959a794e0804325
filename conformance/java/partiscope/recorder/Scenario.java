package partiscope.recorder;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import java.util.List;

/** A resolved scenario, as {@code sim-core/src/scenario/model.rs} serialises it. Times are microseconds. */
record Scenario(long duration, BrokerConfig broker, List<Topic> topics, List<Group> groups, List<Member> members,
                List<Action> actions) {
    /** Refuses a key that it does not know, so that no part of a scenario goes unplayed in silence. */
    static final ObjectMapper JSON = new ObjectMapper()
        .setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
        .enable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

    record BrokerConfig(long initialRebalanceDelay, long minSessionTimeout, long maxSessionTimeout,
                        long maxGroupSize) {
        /** A session timeout that this broker accepts. */
        long rehearsalSession() {
            return Math.max(minSessionTimeout, Math.min(maxSessionTimeout, 10_000_000));
        }
    }

    record Topic(String name, int partitions, long recordsPerKilosecond) { }

    record Group(String name, boolean cold, List<Launch> founders) { }

    record Member(int group, String name) { }

    record Launch(int member, String instanceId, Config config, App app) { }

    record Config(long sessionTimeout, long heartbeatInterval, long maxPollInterval, int maxPollRecords,
                  List<String> assignors, boolean autoCommit, long autoCommitInterval, String offsetReset,
                  long metadataMaxAge) { }

    record App(Source source, long process, long onRevoke, long onAssign, String commit, ErrorPolicy onError) { }

    /** One of the two is null. */
    record Source(List<Integer> subscribe, List<Partition> assign) { }

    record Partition(int topic, int number) { }

    record ErrorPolicy(JsonNode retry, Long maxRetries, long retryDelay, JsonNode giveUp) { }

    record Action(long at, JsonNode verb) { }

    record Produce(int topic, Integer partition, Records records, long fails) { }

    /** One of the two is null. */
    record Records(Long count, List<KeyedRecord> keyed) { }

    record KeyedRecord(String key, String value) { }

    /** A Rust enum arrives as its variant's name, or as an object with that one key. */
    static String variant(JsonNode choice) {
        return choice.isObject() ? choice.fieldNames().next() : choice.asText();
    }
}
