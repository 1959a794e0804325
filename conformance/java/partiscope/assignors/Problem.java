package partiscope.assignors;

import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.kafka.clients.consumer.ConsumerGroupMetadata;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor.Assignment;
import org.apache.kafka.clients.consumer.ConsumerPartitionAssignor.Subscription;
import org.apache.kafka.clients.consumer.CooperativeStickyAssignor;
import org.apache.kafka.clients.consumer.RangeAssignor;
import org.apache.kafka.clients.consumer.RoundRobinAssignor;
import org.apache.kafka.clients.consumer.StickyAssignor;
import org.apache.kafka.clients.consumer.internals.AbstractPartitionAssignor;
import org.apache.kafka.common.Node;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.TopicPartition;

/** What a group's leader is given. Topics and members are known by their place in name order. */
record Problem(String assignor, List<Integer> partitionCounts, List<Member> members) {
    record Partition(int topic, int number) { }

    record Member(String instanceId, List<Integer> topics, List<Partition> owned, int generation) { }

    /** Each member's partitions, or else the name of what the assignor threw. */
    record Answer(List<List<Partition>> assignment, String failure) { }

    Answer solve(List<String> ids, List<String> topics) {
        Map<String, Subscription> subscriptions = new HashMap<>();
        Map<String, List<PartitionInfo>> metadata = new HashMap<>();
        for (int place = 0; place < ids.size(); place++) {
            Member member = members.get(place);
            subscriptions.put(ids.get(place), subscription(member, topics));
            for (int topic : member.topics()) {
                metadata.computeIfAbsent(topics.get(topic), name -> partitions(name, partitionCounts.get(topic)));
            }
        }
        AbstractPartitionAssignor kafka = kafkaAssignor();
        Map<String, List<TopicPartition>> assignment;
        try {
            assignment = kafka.assignPartitions(metadata, subscriptions);
        } catch (RuntimeException thrown) {
            return new Answer(null, thrown.getClass().getSimpleName());
        }
        return new Answer(ids.stream().map(id -> sorted(assignment.get(id), topics)).toList(), null);
    }

    private AbstractPartitionAssignor kafkaAssignor() {
        return switch (assignor) {
            case "range" -> new RangeAssignor();
            case "roundrobin" -> new RoundRobinAssignor();
            case "sticky" -> new StickyAssignor();
            case "cooperative-sticky" -> new CooperativeStickyAssignor();
            default -> throw new IllegalArgumentException("unknown assignor " + assignor);
        };
    }

    /** The member's own assignor writes the user data, in which the eager sticky one keeps its memory. */
    @SuppressWarnings("removal")
    private Subscription subscription(Member member, List<String> topics) {
        List<String> subscribed = member.topics().stream().map(topics::get).toList();
        List<TopicPartition> owned =
            member.owned().stream().map(p -> new TopicPartition(topics.get(p.topic()), p.number())).toList();
        AbstractPartitionAssignor own = kafkaAssignor();
        Optional<String> instanceId = Optional.ofNullable(member.instanceId());
        own.onAssignment(new Assignment(owned), new ConsumerGroupMetadata("g", member.generation(), "", instanceId));
        ByteBuffer userData = own.subscriptionUserData(Set.copyOf(subscribed));
        List<TopicPartition> stillOwned = own instanceof CooperativeStickyAssignor ? owned : List.of();
        Subscription subscription =
            new Subscription(subscribed, userData, stillOwned, member.generation(), Optional.empty());
        subscription.setGroupInstanceId(instanceId);
        return subscription;
    }

    private static List<Partition> sorted(List<TopicPartition> partitions, List<String> topics) {
        return partitions.stream()
            .map(p -> new Partition(topics.indexOf(p.topic()), p.partition()))
            .sorted(Comparator.comparingInt(Partition::topic).thenComparingInt(Partition::number))
            .toList();
    }

    private static List<PartitionInfo> partitions(String topic, int count) {
        Node[] none = {};
        return IntStream.range(0, count).mapToObj(n -> new PartitionInfo(topic, n, null, none, none)).toList();
    }
}
