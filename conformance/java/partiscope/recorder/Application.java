package partiscope.recorder;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.ConsumerRebalanceListener;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.RebalanceInProgressException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.WakeupException;
import org.apache.kafka.common.serialization.StringDeserializer;

/** The user's code around one real consumer, as {@code docs/scenarios.md} describes it. */
final class Application extends Program implements ConsumerRebalanceListener {
    private static final Duration POLL = Duration.ofMillis(100);

    private final Queue<Scenario.Reposition> seeks = new ConcurrentLinkedQueue<>();
    private final Pool pool;
    private volatile KafkaConsumer<String, String> consumer;
    private volatile boolean settling;
    private volatile boolean polling;

    Application(Role role, Consumer<Event> events) {
        super(role, events);
        pool = app.workers() == null ? null : new Pool(app.workers());
    }

    @Override
    void obey(String order) {
        if (order.equals("settle")) {
            settling = true;
        } else if (order.startsWith("seek ")) {
            Threads.runOrExit(() ->
                seeks.add(Studio.JSON.readValue(order.split(" ", 2)[1], Scenario.Reposition.class)));
        } else {
            super.obey(order);
        }
        if (polling && List.of("stop", "stall").contains(order)) {
            consumer.wakeup();
        }
    }

    @Override
    void live() throws Exception {
        open();
        try {
            boolean running = true;
            while (running) {
                pace.sitOutStall();
                if (settling) {
                    settling = false;
                    Internals.settle(consumer, role.launch().config());
                }
                while (!seeks.isEmpty()) {
                    seek(seeks.remove());
                }
                running = !stopping && recover(handle(poll()));
            }
        } catch (KafkaException fatal) {
            report.accept("fatal " + fatal.getClass().getSimpleName());
        }
        report.accept("closing");
        consumer.close();
        if (pool != null) {
            pool.drain();
        }
    }

    private void open() {
        consumer = new KafkaConsumer<>(role.consumerSettings(), new StringDeserializer(), new StringDeserializer());
        if (role.launch().joinsConsumerGroup()) {
            report.accept("id " + Internals.chooseMemberId(consumer, role));
        }
        subscribe();
    }

    private void subscribe() {
        if (app.source().subscribe() != null) {
            consumer.subscribe(role.subscription(), this);
            return;
        }
        List<TopicPartition> partitions = app.source().assign().stream()
            .map(partition -> new TopicPartition(role.topic(partition.topic()), partition.number())).toList();
        consumer.assign(partitions);
        report.accept("takes" + role.spell(partitions));
    }

    private void seek(Scenario.Reposition seek) {
        var partitions = consumer.assignment().stream().filter(each -> seek.covers(each, role::topic)).toList();
        consumer.endOffsets(partitions).forEach((partition, end) ->
            consumer.seek(partition, seek.locate(consumer.position(partition), end)));
        report.accept("sought" + role.spell(partitions));
    }

    private ConsumerRecords<String, String> poll() {
        polling = true;
        try {
            return consumer.poll(POLL);
        } catch (WakeupException ordered) {
            return ConsumerRecords.empty();
        } finally {
            polling = false;
        }
    }

    private Failures.Next handle(ConsumerRecords<String, String> batch) throws Exception {
        if (batch.isEmpty()) {
            return Failures.Next.CARRY_ON;
        }
        commitIf("before");
        for (ConsumerRecord<String, String> record : batch) {
            Failures.Next next = pool == null ? process(record, pace) : handOff(record);
            if (next != Failures.Next.CARRY_ON) {
                return next;
            }
        }
        if (pool != null) {
            pool.awaitRoom();
        }
        commitIf("sync");
        commitIf("async");
        return Failures.Next.CARRY_ON;
    }

    private Failures.Next process(ConsumerRecord<String, String> record, Pace thread) throws Exception {
        thread.work(app.process());
        return failures.attempt(record);
    }

    /** A worker has a pace of its own, because a stall holds up only the polling thread. */
    private Failures.Next handOff(ConsumerRecord<String, String> record) {
        report.accept("queued " + role.spell(record));
        pool.submit(() -> process(record, new Pace()));
        return Failures.Next.CARRY_ON;
    }

    /** Returns whether the process lives on. */
    private boolean recover(Failures.Next next) {
        if (next == Failures.Next.RESUBSCRIBE) {
            consumer.unsubscribe();
            report.accept("unsubscribed");
            pace.work(app.onError().retryDelay());
            subscribe();
        } else if (next == Failures.Next.REOPEN) {
            consumer.close();
            report.accept("unsubscribed");
            pace.work(app.onError().retryDelay());
            open();
        }
        return next != Failures.Next.EXIT;
    }

    private void commitIf(String style) {
        if (!role.launch().config().autoCommit() && app.commit().equals(style)) {
            commit(style);
        }
    }

    private void commit(String style) {
        try {
            if (style.equals("async")) {
                consumer.commitAsync((offsets, failure) -> countFailedCommit(failure));
            } else {
                consumer.commitSync();
            }
        } catch (WakeupException meantForPoll) {
            commit(style);
        } catch (CommitFailedException | RebalanceInProgressException | TimeoutException failure) {
            countFailedCommit(failure);
        }
    }

    private void countFailedCommit(Exception failure) {
        if (failure != null) {
            report.accept("error " + failure.getClass().getSimpleName());
        }
    }

    @Override
    public void onPartitionsRevoked(Collection<TopicPartition> partitions) {
        report.accept("revoked" + role.spell(partitions));
        if (app.commitOnRevoke()) {
            commit("sync");
        }
        pace.work(app.onRevoke() * partitions.size());
    }

    @Override
    public void onPartitionsLost(Collection<TopicPartition> partitions) {
        report.accept("lost" + role.spell(partitions));
        pace.work(app.onRevoke() * partitions.size());
    }

    @Override
    public void onPartitionsAssigned(Collection<TopicPartition> partitions) {
        pace.work(app.onAssign() * partitions.size());
        report.accept("assigned " + consumer.groupMetadata().generationId() + role.spell(partitions));
    }
}
