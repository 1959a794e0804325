package partiscope.recorder;

import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.apache.kafka.clients.admin.AlterConfigOp;
import org.apache.kafka.clients.admin.ConfigEntry;
import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.clients.admin.ShareGroupDescription;
import org.apache.kafka.common.GroupState;
import org.apache.kafka.common.config.ConfigResource;

/** Forms one group before 0:00, with one run of its assignor. {@code id} is its name on the broker. */
record Founding(Scenario.BrokerConfig config, Broker broker, Journal journal, String name, String id,
                List<Pod> founders) {
    private static final long LIMIT_MICROS = 60_000_000;
    private static final long DEFAULT_MAX_ASSIGNMENT_INTERVAL_MICROS = 15_000_000;

    void form(Workload workload, boolean share, Consumer<Pod> start) throws Exception {
        if (share) {
            formShareGroup(start);
            return;
        }
        workload.commitZero(id);
        if (founders.stream().anyMatch(pod -> pod.launch.joinsConsumerGroup())) {
            formConsumerGroup(start);
        } else {
            formClassicGroup(start);
        }
    }

    /** The first name joins first, and so leads. The rest join within the initial delay, and so in one round. */
    private void formClassicGroup(Consumer<Pod> start) throws Exception {
        for (Pod pod : founders) {
            start.accept(pod);
            if (subscribes(pod)) {
                await("form", () -> journal.mentions(name));
            }
        }
        await("settle in one generation", () -> founders.stream().allMatch(pod ->
            pod.generation != null && (pod.generation == 0 || pod.generation == journal.generation(name))));
    }

    /**
     * A group's first assignment is made at once, so a visitor uses it up. The next is put off until all the
     * founders are in.
     */
    private void formConsumerGroup(Consumer<Pod> start) throws Exception {
        setAssignmentInterval(AlterConfigOp.OpType.SET);
        long members = founders.stream().filter(Founding::subscribes).count();
        Host.visit(broker.address, id, "consumer", config.rehearsalSession(), () -> {
            founders.forEach(start);
            await("form", () -> describe().members().size() > members);
        });
        setAssignmentInterval(AlterConfigOp.OpType.DELETE);
        await("reach its target", () -> describe().groupState() == GroupState.STABLE);
        // The coordinator calls a group stable without waiting for its assigned callbacks.
        long perPartition = founders.stream().mapToLong(pod -> pod.launch.app().onAssign()).max().orElse(0);
        long most = describe().members().stream()
            .mapToLong(member -> member.assignment().topicPartitions().size()).max().orElse(0);
        Thread.sleep(perPartition * most / 1000);
        // So that the interval has passed at 0:00.
        Thread.sleep(config.consumer() == null ? 1000 : config.consumer().assignmentInterval().value() / 1000);
    }

    private void formShareGroup(Consumer<Pod> start) throws Exception {
        founders.forEach(start);
        await("form", () -> founders.stream().allMatch(pod -> pod.generation != null));
        await("share its partitions", () -> {
            ShareGroupDescription group = broker.describeShareGroup(id);
            return group.members().stream().allMatch(member ->
                member.memberEpoch() == group.groupEpoch() && !member.assignment().topicPartitions().isEmpty());
        });
        // A partition's start offset is set by the first fetch.
        Thread.sleep(1000);
    }

    private void setAssignmentInterval(AlterConfigOp.OpType operation) throws Exception {
        long longest = config.consumer() == null ? DEFAULT_MAX_ASSIGNMENT_INTERVAL_MICROS
            : config.consumer().assignmentInterval().max();
        var change = new AlterConfigOp(new ConfigEntry("consumer.assignment.interval.ms", Role.millis(longest)),
            operation);
        broker.admin.incrementalAlterConfigs(Map.of(new ConfigResource(ConfigResource.Type.GROUP, id), List.of(change)))
            .all().get();
    }

    private ConsumerGroupDescription describe() throws Exception {
        return broker.admin.describeConsumerGroups(List.of(id)).all().get().get(id);
    }

    private static boolean subscribes(Pod pod) {
        return pod.launch.app().source().subscribe() != null;
    }

    private void await(String what, Callable<Boolean> done) throws Exception {
        long deadline = Event.clock() + LIMIT_MICROS;
        while (!done.call()) {
            if (Event.clock() > deadline) {
                throw new TimeoutException("the warm-up waited a minute for " + name + " to " + what);
            }
            Thread.sleep(100);
        }
    }
}
