package partiscope.recorder;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import java.util.function.IntFunction;
import org.apache.kafka.common.TopicPartition;

/** A resolved scenario, as {@code sim-core/src/scenario/model.rs} serialises it. Times are microseconds. */
record Scenario(long duration, BrokerConfig broker, List<Topic> topics, List<Group> groups, List<Member> members,
                List<Action> actions) {
    /** {@code consumer} and {@code share} are null at Kafka's defaults. */
    record BrokerConfig(long initialRebalanceDelay, long minSessionTimeout, long maxSessionTimeout,
                        long maxGroupSize, ConsumerGroups consumer, ShareGroups share) {
        /** A session timeout that this broker accepts. */
        long rehearsalSession() {
            return Math.max(minSessionTimeout, Math.min(maxSessionTimeout, 10_000_000));
        }
    }

    record ConsumerGroups(Bounded sessionTimeout, Bounded heartbeatInterval, Bounded assignmentInterval, long maxSize,
                          List<String> assignors, String migrationPolicy) { }

    record ShareGroups(Bounded lockDuration, int deliveryLimit, long maxLocks) { }

    record Bounded(long min, long value, long max) { }

    /** A {@code Void} key is an option that the recorder does not play, and that arrives unset. */
    record Topic(String name, int partitions, long recordsPerKilosecond, Void skew) { }

    record Group(String name, boolean cold, boolean share, List<Launch> founders) { }

    record Member(int group, String name) { }

    record Launch(int member, String instanceId, Config config, App app) {
        boolean joinsConsumerGroup() {
            return config.protocol() != null && app.source().subscribe() != null;
        }
    }

    /** {@code protocol} is null for the classic one. */
    record Config(String protocol, String remoteAssignor, long sessionTimeout, long heartbeatInterval,
                  long maxPollInterval, int maxPollRecords, List<String> assignors, boolean autoCommit,
                  long autoCommitInterval, String offsetReset, long metadataMaxAge) { }

    /** {@code share} is a share consumer's verdict on a record that throws, and null for any other consumer. */
    record App(Source source, long process, long onRevoke, long onAssign, String commit, boolean commitOnRevoke,
               Workers workers, Void downstream, ErrorPolicy onError, String share) { }

    record Workers(int threads, int queue) { }

    /** One of the two is null. */
    record Source(List<Integer> subscribe, List<Partition> assign) { }

    record Partition(int topic, int number) { }

    record ErrorPolicy(JsonNode retry, Long maxRetries, long retryDelay, JsonNode giveUp) { }

    record Action(long at, JsonNode verb) { }

    record Reposition(Integer topic, Integer partition, JsonNode to) {
        boolean covers(TopicPartition candidate, IntFunction<String> topicName) {
            return (topic == null || topicName.apply(topic).equals(candidate.topic()))
                && (partition == null || partition == candidate.partition());
        }

        long locate(long from, long end) {
            long offset = switch (variant(to)) {
                case "earliest" -> 0;
                case "latest" -> end;
                case "offset" -> to.get("offset").asLong();
                case "shift" -> from + to.get("shift").asLong();
                default -> throw new IllegalArgumentException("cannot go to " + to);
            };
            return Math.max(0, Math.min(end, offset));
        }
    }

    record Produce(int topic, Integer partition, Records records, long fails) { }

    /** One of the two is null. */
    record Records(Long count, List<KeyedRecord> keyed) { }

    record KeyedRecord(String key, String value) { }

    /** A Rust enum arrives as its variant's name, or as an object with that one key. */
    static String variant(JsonNode choice) {
        return choice.isObject() ? choice.fieldNames().next() : choice.asText();
    }
}
