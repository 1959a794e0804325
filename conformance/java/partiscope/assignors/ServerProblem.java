package partiscope.assignors;

import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.coordinator.group.api.assignor.ConsumerGroupPartitionAssignor;
import org.apache.kafka.coordinator.group.api.assignor.GroupSpec;
import org.apache.kafka.coordinator.group.api.assignor.MemberAssignment;
import org.apache.kafka.coordinator.group.api.assignor.SubscribedTopicDescriber;
import org.apache.kafka.coordinator.group.api.assignor.SubscriptionType;
import org.apache.kafka.coordinator.group.assignor.RangeAssignor;
import org.apache.kafka.coordinator.group.assignor.UniformAssignor;
import org.apache.kafka.coordinator.group.modern.Assignment;
import org.apache.kafka.coordinator.group.modern.GroupSpecImpl;
import org.apache.kafka.coordinator.group.modern.MemberSubscriptionAndAssignmentImpl;

/** A problem as a KIP-848 coordinator puts it, with topics known by their ids. */
record ServerProblem(Problem problem, List<Uuid> topics) implements SubscribedTopicDescriber {
    static final String PREFIX = "server-";

    /** Topic ids that both sort and hash in the topics' order. */
    static ServerProblem inOrder(Problem problem) {
        IntStream places = IntStream.range(0, problem.partitionCounts().size());
        return new ServerProblem(problem, places.mapToObj(place -> new Uuid(0, place)).toList());
    }

    /** Topic ids that are as random as the names. */
    static ServerProblem named(Problem problem, List<String> names) {
        return new ServerProblem(problem, names.stream()
            .map(name -> UUID.nameUUIDFromBytes(name.getBytes(StandardCharsets.UTF_8)))
            .map(id -> new Uuid(id.getMostSignificantBits(), id.getLeastSignificantBits()))
            .toList());
    }

    Problem.Answer solve(List<String> ids) {
        Map<String, MemberAssignment> targets = kafkaAssignor().assign(group(ids), this).members();
        return new Problem.Answer(ids.stream().map(id -> sorted(targets.get(id))).toList(), null);
    }

    private ConsumerGroupPartitionAssignor kafkaAssignor() {
        return switch (problem.assignor()) {
            case PREFIX + "uniform" -> new UniformAssignor();
            case PREFIX + "range" -> new RangeAssignor();
            default -> throw new IllegalArgumentException("unknown assignor " + problem.assignor());
        };
    }

    private GroupSpec group(List<String> ids) {
        Map<String, MemberSubscriptionAndAssignmentImpl> members = new HashMap<>();
        Map<Uuid, Map<Integer, String>> owners = new HashMap<>();
        for (int place = 0; place < ids.size(); place++) {
            Problem.Member member = problem.members().get(place);
            Map<Uuid, Set<Integer>> target = new HashMap<>();
            for (Problem.Partition partition : member.owned()) {
                Uuid topic = topics.get(partition.topic());
                target.computeIfAbsent(topic, id -> new HashSet<>()).add(partition.number());
                owners.computeIfAbsent(topic, id -> new HashMap<>()).put(partition.number(), ids.get(place));
            }
            Set<Uuid> subscribed = member.topics().stream().map(topics::get).collect(Collectors.toSet());
            members.put(ids.get(place), new MemberSubscriptionAndAssignmentImpl(
                Optional.empty(), Optional.ofNullable(member.instanceId()), subscribed, new Assignment(target)));
        }
        boolean alike = problem.members().stream().map(Problem.Member::topics).distinct().count() == 1;
        SubscriptionType type = alike ? SubscriptionType.HOMOGENEOUS : SubscriptionType.HETEROGENEOUS;
        return new GroupSpecImpl(members, type, owners);
    }

    private List<Problem.Partition> sorted(MemberAssignment target) {
        return IntStream.range(0, topics.size()).boxed()
            .flatMap(topic -> target.partitions().getOrDefault(topics.get(topic), Set.of()).stream()
                .sorted()
                .map(number -> new Problem.Partition(topic, number)))
            .toList();
    }

    @Override
    public int numPartitions(Uuid topic) {
        return problem.partitionCounts().get(topics.indexOf(topic));
    }

    @Override
    public Set<String> racksForPartition(Uuid topic, int partition) {
        return Set.of();
    }
}
