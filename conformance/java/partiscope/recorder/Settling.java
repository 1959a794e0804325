package partiscope.recorder;

import java.lang.reflect.Field;
import java.util.concurrent.ThreadLocalRandom;
import org.apache.kafka.clients.Metadata;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.utils.Timer;

/**
 * The last step of the warm-up. At 0:00 metadata is fresh and timers are at any phase, whereas a consumer that has
 * just joined has started them all together. It has no public way to change either.
 */
final class Settling {
    private Settling() { }

    static void finish(KafkaConsumer<?, ?> consumer, Scenario.Config config) throws ReflectiveOperationException {
        Object classic = field(consumer, "delegate");
        ((Metadata) field(classic, "metadata")).requestUpdate(true);
        if (config.autoCommit()) {
            long phase = ThreadLocalRandom.current().nextLong(config.autoCommitInterval() / 1000 + 1);
            ((Timer) field(field(classic, "coordinator"), "nextAutoCommitTimer")).updateAndReset(phase);
        }
    }

    private static Object field(Object owner, String name) throws ReflectiveOperationException {
        Field field = owner.getClass().getDeclaredField(name);
        field.setAccessible(true);
        return field.get(owner);
    }
}
