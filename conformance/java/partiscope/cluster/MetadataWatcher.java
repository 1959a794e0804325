package partiscope.cluster;

import java.util.Arrays;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.common.internals.Topic;
import org.apache.kafka.image.MetadataDelta;
import org.apache.kafka.image.MetadataImage;
import org.apache.kafka.image.loader.LoaderManifest;
import org.apache.kafka.image.publisher.MetadataPublisher;
import org.apache.kafka.metadata.BrokerRegistration;
import org.apache.kafka.metadata.PartitionRegistration;
import org.apache.kafka.raft.LeaderAndEpoch;
import partiscope.recorder.Child;
import partiscope.recorder.Event;

/**
 * Reports what the quorum has committed, from inside a controller. Every controller sees the same changes, so each
 * report has a version, by which the take keeps only the first.
 */
final class MetadataWatcher implements MetadataPublisher {
    @Override
    public String name() {
        return "recorder";
    }

    @Override
    public void onControllerChange(LeaderAndEpoch quorum) {
        quorum.leaderId().ifPresent(id -> report(quorum.epoch(), "quorum", "leader " + id));
    }

    @Override
    public void onMetadataUpdate(MetadataDelta delta, MetadataImage image, LoaderManifest manifest) {
        if (delta.clusterDelta() != null) {
            delta.clusterDelta().changedBrokers().values().forEach(change -> change.ifPresent(
                broker -> report(image.offset(), "broker-" + broker.id(), standing(broker))));
        }
        if (delta.topicsDelta() != null) {
            delta.topicsDelta().changedTopics().values().stream().filter(topic -> !Topic.isInternal(topic.name()))
                .forEach(topic -> topic.partitionChanges().forEach(
                    (number, partition) -> report(image.offset(), topic.name() + "-" + number, state(partition))));
        }
    }

    @Override
    public void close() { }

    private static String standing(BrokerRegistration broker) {
        return broker.fenced() ? "fenced" : broker.inControlledShutdown() ? "stopping" : "unfenced";
    }

    private static String state(PartitionRegistration partition) {
        return "leader " + partition.leader + " epoch " + partition.leaderEpoch
            + " isr " + list(Arrays.stream(partition.isr).sorted())
            + " elr " + list(Arrays.stream(partition.elr).sorted())
            + " replicas " + list(Arrays.stream(partition.replicas));
    }

    private static String list(IntStream brokers) {
        String text = brokers.mapToObj(String::valueOf).collect(Collectors.joining(","));
        return text.isEmpty() ? "-" : text;
    }

    private static void report(long version, String subject, String text) {
        Child.report(Event.now("metadata " + version + " " + subject + " " + text));
    }
}
