package partiscope.cluster;

import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.record.internal.DefaultRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import partiscope.recorder.Event;
import partiscope.recorder.Tap;
import partiscope.recorder.Threads;

/** An application around a real producer. It numbers its records, and notes what becomes of each. */
final class Source {
    private final Script.Producer script;
    private final Notebook notebook;
    private final KafkaProducer<byte[], byte[]> producer;
    /** The application's one thread. */
    private final ExecutorService application = Executors.newSingleThreadExecutor();
    private final Runs outcomes = new Runs();
    private final Set<String> errors = ConcurrentHashMap.newKeySet();
    private volatile long sent;
    private boolean inTransaction;

    /** Returns with metadata in hand. */
    Source(Script.Producer script, String bootstrap, Notebook notebook) {
        this.script = script;
        this.notebook = notebook;
        Map<String, Object> settings = new HashMap<>(script.settings());
        settings.putAll(Map.of("bootstrap.servers", bootstrap, "client.id", Network.CLIENT + script.name(),
            "enable.metrics.push", false));
        Tap.listen(this::hear);
        producer = new KafkaProducer<>(settings, new ByteArraySerializer(), new ByteArraySerializer());
        producer.partitionsFor(script.topic());
        if (isTransactional()) {
            producer.initTransactions();
        }
    }

    /** Sends evenly spaced records until the take is over. */
    void flow(long zero) {
        Threads.start(() -> {
            for (long nth = 1; script.recordsPerKilosecond() > 0 && !application.isShutdown(); nth++) {
                Event.sleepUntil(zero + nth * 1_000_000_000 / script.recordsPerKilosecond());
                perform(() -> sendNumbered(null));
            }
        });
    }

    /** Takes {@code send} and {@code produce}, which differ only in who sends, and {@code commit} and {@code abort}. */
    void obey(Script.Action action) {
        perform(() -> {
            switch (action.verb()) {
                case "commit", "abort" -> endTransaction(action.verb().equals("commit"));
                default -> {
                    for (long made = 0; made < action.count(); made++) {
                        sendNumbered(action.partition());
                    }
                    action.records().forEach(it -> send(action.partition(), bytes(it.key()), bytes(it.value())));
                }
            }
        });
    }

    void conclude() {
        notebook.conclude(script.name(), "sent " + sent);
        outcomes.lines().forEach(line -> notebook.conclude(script.name(), line));
    }

    synchronized void close() {
        application.shutdownNow();
        producer.close(Duration.ZERO);
    }

    private synchronized void perform(Runnable step) {
        if (!notebook.isOver() && !application.isShutdown()) {
            application.execute(() -> {
                try {
                    step.run();
                } catch (KafkaException | IllegalStateException failure) {
                    noteError(name(failure));
                }
            });
        }
    }

    /** The value fills the record up to its size in the log. */
    private void sendNumbered(Integer partition) {
        String key = script.keys().isEmpty() ? null : script.keys().get((int) (sent % script.keys().size()));
        Header[] label = new Label(script.name(), sent).headers().toArray(Header[]::new);
        int framing = DefaultRecord.sizeInBytes(0, 0, key == null ? -1 : bytes(key).length, 0, label);
        send(partition, bytes(key), new byte[Math.max(0, script.recordBytes() - framing)]);
    }

    private void send(Integer partition, byte[] key, byte[] value) {
        if (isTransactional() && !inTransaction) {
            producer.beginTransaction();
            inTransaction = true;
        }
        long number = sent++;
        var label = new Label(script.name(), number);
        producer.send(new ProducerRecord<>(script.topic(), partition, key, value, label.headers()), (at, failure) -> {
            if (!notebook.isOver()) {
                outcomes.add(failure == null ? "acknowledged" : "failed", number);
                if (failure != null) {
                    noteError(name(failure));
                }
            }
        });
    }

    private void endTransaction(boolean commit) {
        if (inTransaction) {
            inTransaction = false;
            if (commit) {
                producer.commitTransaction();
            } else {
                producer.abortTransaction();
            }
        }
    }

    private boolean isTransactional() {
        return script.settings().containsKey("transactional.id");
    }

    /** Only the {@code Sender}'s log tells of an error that is retried. */
    private void hear(String pattern, Object[] values) {
        if (pattern.contains("Got error produce response")) {
            noteError(values[3].toString().split("\\.")[0]);
        }
    }

    /** Repeats only count the retries, so each error is noted once. */
    private void noteError(String name) {
        if (errors.add(name)) {
            notebook.note(script.name(), Event.now("error " + name));
        }
    }

    /** A broker's error has Kafka's name for it, and one that the client raised has that of its class. */
    private static String name(Throwable failure) {
        Errors error = Errors.forException(failure);
        boolean expired = failure instanceof TimeoutException && failure.getMessage().startsWith("Expiring");
        return expired || error == Errors.UNKNOWN_SERVER_ERROR ? failure.getClass().getSimpleName() : error.name();
    }

    private static byte[] bytes(String text) {
        return text == null ? null : text.getBytes(StandardCharsets.UTF_8);
    }
}
