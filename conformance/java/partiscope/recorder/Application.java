package partiscope.recorder;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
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
final class Application implements ConsumerRebalanceListener {
    private static final Duration POLL = Duration.ofMillis(100);

    private final Role role;
    private final Scenario.App app;
    private final Consumer<String> report;
    private final Pace pace;
    private final Failures failures;
    private volatile KafkaConsumer<String, String> consumer;
    private volatile boolean settling;
    private volatile boolean stopping;
    private volatile boolean polling;

    Application(Role role, Consumer<Event> events) {
        this.role = role;
        app = role.launch().app();
        report = text -> events.accept(Event.now(text));
        pace = new Pace();
        failures = new Failures(role, report);
    }

    /** Called from another thread. */
    void obey(String order) {
        String[] words = order.split(" ");
        switch (words[0]) {
            case "start" -> Threads.start(this::live);
            case "stop" -> stopping = true;
            case "stall" -> pace.setStalled(true);
            case "resume" -> pace.setStalled(false);
            case "dismiss" -> {
                stopping = true;
                pace.release();
            }
            case "threw" -> failures.count(Long.parseLong(words[1]));
            case "settle" -> settling = true;
            default -> throw new IllegalArgumentException("unknown order: " + order);
        }
        if (polling && List.of("stop", "stall").contains(words[0])) {
            consumer.wakeup();
        }
    }

    private void live() throws Exception {
        Tap.listen(new ClientLog(report)::hear);
        open();
        try {
            boolean running = true;
            while (running) {
                pace.sitOutStall();
                if (settling) {
                    settling = false;
                    Settling.finish(consumer, role.launch().config());
                }
                running = !stopping && recover(handle(poll()));
            }
        } catch (KafkaException fatal) {
            report.accept("fatal " + fatal.getClass().getSimpleName());
        }
        report.accept("closing");
        consumer.close();
        report.accept("exit");
        failures.close();
    }

    private void open() {
        consumer = new KafkaConsumer<>(role.consumerSettings(), new StringDeserializer(), new StringDeserializer());
        subscribe();
    }

    private void subscribe() {
        if (app.source().subscribe() != null) {
            consumer.subscribe(app.source().subscribe().stream().map(role::topic).toList(), this);
            return;
        }
        List<TopicPartition> partitions = app.source().assign().stream()
            .map(partition -> new TopicPartition(role.topic(partition.topic()), partition.number())).toList();
        consumer.assign(partitions);
        report.accept("takes" + role.spell(partitions));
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
            pace.work(app.process());
            Failures.Next next = failures.attempt(record);
            if (next != Failures.Next.CARRY_ON) {
                return next;
            }
        }
        commitIf("sync");
        commitIf("async");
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
        if (role.launch().config().autoCommit() || !app.commit().equals(style)) {
            return;
        }
        try {
            if (style.equals("async")) {
                consumer.commitAsync((offsets, failure) -> countFailedCommit(failure));
            } else {
                consumer.commitSync();
            }
        } catch (WakeupException meantForPoll) {
            commitIf(style);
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
