package partiscope.recorder;

import java.lang.reflect.Field;
import java.util.Optional;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.Stream;
import org.apache.kafka.clients.Metadata;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.KafkaShareConsumer;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.utils.Timer;

/** Reaches what a client leaves to chance, and has no public way to change. */
final class Internals {
    private static final String MANAGERS = "delegate.applicationEventHandler.networkThread.requestManagers.";
    private static final int BUCKETS = 256;

    private Internals() { }

    /**
     * The last step of the warm-up. At 0:00 metadata is fresh and timers are at any phase, whereas a consumer that
     * has just joined has started them all together.
     */
    static void settle(KafkaConsumer<?, ?> consumer, Scenario.Config config) {
        ((Metadata) follow(consumer, "delegate.metadata")).requestUpdate(true);
        if (config.autoCommit()) {
            String timer = config.protocol() == null ? "delegate.coordinator.nextAutoCommitTimer"
                : MANAGERS + "commitRequestManager.autoCommitState.timer";
            long phase = ThreadLocalRandom.current().nextLong(config.autoCommitInterval() / 1000 + 1);
            ((Timer) follow(consumer, timer)).updateAndReset(phase);
        }
    }

    /**
     * A KIP-848 client makes up its member id, and the server's assignors break ties by its order in
     * a sorted list or a {@code HashMap}. This one has the place of the member's name in both.
     */
    static String chooseMemberId(KafkaConsumer<?, ?> consumer, Role role) {
        String id = Stream.generate(() -> role.clientId() + "-" + Uuid.randomUuid())
            .filter(candidate -> bucket(candidate) == role.launch().member() % BUCKETS).findFirst().orElseThrow();
        Object membership = follow(consumer, MANAGERS + "consumerMembershipManager");
        Threads.runOrExit(() -> field(membership.getClass(), "memberId").set(membership, id));
        return id;
    }

    static String memberId(KafkaShareConsumer<?, ?> consumer) {
        return (String) follow(consumer, MANAGERS + "shareMembershipManager.memberId");
    }

    private static int bucket(String key) {
        return (key.hashCode() ^ key.hashCode() >>> 16) & BUCKETS - 1;
    }

    private static Object follow(Object owner, String path) {
        Object value = owner;
        for (String name : path.split("\\.")) {
            try {
                value = field(value.getClass(), name).get(value);
            } catch (IllegalAccessException failure) {
                throw new IllegalStateException(failure);
            }
            value = value instanceof Optional<?> optional ? optional.orElseThrow() : value;
        }
        return value;
    }

    private static Field field(Class<?> type, String name) {
        Field field = Stream.<Class<?>>iterate(type, each -> each != null, Class::getSuperclass)
            .flatMap(each -> Stream.of(each.getDeclaredFields())).filter(each -> each.getName().equals(name))
            .findFirst().orElseThrow(() -> new IllegalStateException(type + " has no field " + name));
        field.setAccessible(true);
        return field;
    }
}
