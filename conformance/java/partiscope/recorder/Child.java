package partiscope.recorder;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

/** A JVM that the recorder started. It takes orders on standard input and reports events on standard output. */
public final class Child implements AutoCloseable {
    private static final String READY = "ready";

    private final Process process;
    private final PrintWriter orders;
    private final CompletableFuture<Void> ready = new CompletableFuture<>();

    /** Returns once the child has called {@link #reportReady}. */
    public Child(Class<?> main, List<String> options, List<String> arguments, Consumer<Event> events)
            throws Exception {
        List<String> command = new ArrayList<>();
        command.addAll(List.of("java", "-XX:+UseSerialGC", "-XX:TieredStopAtLevel=1", "-XX:-UsePerfData",
            "-Dfile.encoding=UTF-8", "-cp", System.getProperty("java.class.path")));
        command.addAll(options);
        command.add(main.getName());
        command.addAll(arguments);
        process = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
        orders = new PrintWriter(process.outputWriter(StandardCharsets.UTF_8), true);
        Threads.start(() -> {
            process.inputReader(StandardCharsets.UTF_8).lines().forEach(line -> {
                if (line.equals(READY)) {
                    ready.complete(null);
                } else {
                    events.accept(Event.parse(line));
                }
            });
            ready.completeExceptionally(new IOException(main.getSimpleName() + " ended before it was ready"));
        });
        ready.get(3, TimeUnit.MINUTES);
    }

    public void order(String line) {
        orders.println(line);
    }

    /** Java itself can send only the signals that end a process. */
    public void signal(String name) throws IOException, InterruptedException {
        String kill = "kill -" + name + " " + process.pid();
        if (process.isAlive() && new ProcessBuilder("sh", "-c", kill).start().waitFor() != 0) {
            throw new IOException(kill + " failed");
        }
    }

    /** Completes when the process has ended. */
    public CompletableFuture<?> exit() {
        return process.onExit();
    }

    /** Sends SIGKILL. Going through the handle leaves the child's last words readable. */
    @Override
    public void close() {
        process.toHandle().destroyForcibly();
    }

    public static void reportReady() {
        System.out.println(READY);
    }

    public static void report(Event event) {
        System.out.println(event.line());
    }

    /** Hands over each line of standard input, and returns when the parent has gone. */
    public static void obey(Consumer<String> orders) {
        new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8)).lines().forEach(orders);
    }
}
