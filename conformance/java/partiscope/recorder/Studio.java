package partiscope.recorder;

import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JavaType;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Semaphore;
import org.apache.kafka.common.utils.Utils;
import org.apache.kafka.common.utils.internals.AppInfoParser;

/**
 * Plays takes side by side. It reads a {@link Job} as one line of JSON and prints a {@link Report} a line as takes
 * finish. When its standard input closes, it stops everything that it started.
 */
public final class Studio {
    /** Refuses a key that it does not know, so that no part of a scenario goes unplayed in silence. */
    public static final ObjectMapper JSON = new ObjectMapper()
        .setPropertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
        .enable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);

    public record Job<S>(int sideBySide, int attempts, List<Order<S>> takes) { }

    /** A take in which the machine held anything up for longer than {@code delayLimit} is played again. */
    public record Order<S>(S scenario, long delayLimit) { }

    /** {@code delay} is the longest that the machine held anything up, in microseconds. */
    public record Result(long delay, List<String> lines) { }

    record Report(int order, String kafka, long delay, boolean spoiled, List<String> lines) { }

    public interface Stage<S> {
        Result play(Order<S> order) throws Exception;
    }

    public interface StageBuilder<S> {
        /** The folder is deleted at the end. */
        Stage<S> build(Job<S> job, Path folder) throws Exception;
    }

    private Studio() { }

    public static <S> void run(Class<S> scenario, StageBuilder<S> builder) throws IOException {
        Path folder = Files.createTempDirectory("partiscope-kafka-");
        Runtime.getRuntime().addShutdownHook(new Thread(() -> cleanUp(folder)));
        CompletableFuture<String> json = new CompletableFuture<>();
        Threads.start(() -> {
            Child.obey(json::complete);
            System.exit(1);
        });
        Threads.runOrExit(() -> {
            JavaType type = JSON.getTypeFactory().constructParametricType(Job.class, scenario);
            Job<S> job = JSON.readValue(json.get(), type);
            playAll(job, builder.build(job, folder));
        });
        System.exit(0);
    }

    private static <S> void playAll(Job<S> job, Stage<S> stage) throws InterruptedException {
        Semaphore places = new Semaphore(job.sideBySide());
        CountDownLatch unfinished = new CountDownLatch(job.takes().size());
        for (int index = 0; index < job.takes().size(); index++) {
            int order = index;
            places.acquire();
            Threads.start(() -> {
                play(job, order, stage);
                places.release();
                unfinished.countDown();
            });
            // Takes that began together would also act together, and get in each other's way.
            Thread.sleep(370);
        }
        unfinished.await();
    }

    private static <S> void play(Job<S> job, int index, Stage<S> stage) throws Exception {
        Order<S> order = job.takes().get(index);
        for (int attempt = 0; attempt < job.attempts(); attempt++) {
            Result take = stage.play(order);
            boolean spoiled = take.delay() > order.delayLimit();
            Report report = new Report(index, AppInfoParser.getVersion(), take.delay(), spoiled, take.lines());
            System.out.println(JSON.writeValueAsString(report));
            if (!spoiled) {
                return;
            }
        }
    }

    private static void cleanUp(Path folder) {
        List<ProcessHandle> children = ProcessHandle.current().children().toList();
        children.forEach(ProcessHandle::destroyForcibly);
        children.forEach(child -> child.onExit().join());
        try {
            Utils.delete(folder.toFile());
        } catch (IOException failure) {
            System.err.println("could not delete " + folder + ": " + failure);
        }
    }
}
