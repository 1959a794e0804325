package partiscope.cluster;

import java.io.IOException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import partiscope.cluster.Machines.Machine;
import partiscope.recorder.Event;
import partiscope.recorder.Threads;

/** A broker or a controller: a folder and a port, on which one JVM after another runs. */
final class Node {
    /** Controllers' ids lie above this. */
    static final int CONTROLLERS = 1000;
    private static final long PATIENCE_SECONDS = 180;

    final int id;
    /** Where others reach it. */
    final String address;
    /** The scenario's name for it. */
    volatile String name;
    private final int port = Ports.reserve();
    private final Notebook notebook;
    private Path file;
    /** Null while it is down. */
    private volatile Machine machine;
    private volatile CompletableFuture<Void> serving;
    private CompletableFuture<?> lastExit = CompletableFuture.completedFuture(null);
    /** A freeze makes the JVM's pulse late once, through no fault of the machine. */
    private volatile boolean excused;
    private boolean frozen;

    /** Without a network, others reach it directly. */
    Node(int id, Network network, Notebook notebook) throws IOException {
        this.id = id;
        this.notebook = notebook;
        name = isController(id) ? "controller-" + (id - CONTROLLERS) : "broker-" + id;
        address = Ports.address(network == null ? port : network.guard(id, port));
    }

    static boolean isController(int id) {
        return id > CONTROLLERS;
    }

    void configure(Path folder, Map<String, String> common) throws IOException {
        String listener = isController(id) ? "CONTROLLER://" : "BROKER://";
        Map<String, String> own = new HashMap<>(common);
        own.putAll(Map.of("process.roles", isController(id) ? "controller" : "broker", "node.id", String.valueOf(id),
            "listeners", listener + Ports.address(port), "advertised.listeners", listener + address));
        file = Settings.write(folder.resolve(name), own);
    }

    void format(Machine on, String clusterId, boolean elr) throws Exception {
        if (!on.ask("format " + clusterId + " " + elr + " " + file, PATIENCE_SECONDS)) {
            throw new IOException(name + " could not be formatted");
        }
    }

    boolean isRunning() {
        return machine != null;
    }

    /** As under a service manager, the new process waits for the old one to end. */
    void start(Machine on) {
        machine = on;
        serving = new CompletableFuture<>();
        on.listener = this::hear;
        lastExit.thenRun(() -> on.jvm.order("start " + file));
    }

    void awaitServing() throws Exception {
        serving.get(PATIENCE_SECONDS, TimeUnit.SECONDS);
    }

    /** Calls what Kafka's own hook calls on SIGTERM, which spares the JVM for another node. */
    void stop(long patienceSeconds) {
        if (frozen || !serving.isDone()) {
            throw new IllegalStateException("cannot stop " + name + " while it is frozen or still starting");
        }
        Machine leaving = machine;
        CompletableFuture<Void> exit = new CompletableFuture<>();
        lastExit = exit;
        machine = null;
        Threads.start(() -> {
            if (leaving.ask("shut-down", patienceSeconds)) {
                notebook.note(name, Event.now("exit"));
                leaving.release();
            } else {
                leaving.jvm.close();
            }
            exit.complete(null);
        });
    }

    void crash() {
        machine.jvm.close();
        lastExit = machine.jvm.exit();
        machine = null;
        frozen = false;
    }

    void setFrozen(boolean isFrozen) throws Exception {
        frozen = isFrozen;
        excused = true;
        machine.jvm.signal(isFrozen ? "STOP" : "CONT");
    }

    void reportContents() throws Exception {
        if (isRunning() && !frozen && !machine.ask("read", PATIENCE_SECONDS)) {
            throw new IOException(name + " did not read its logs");
        }
    }

    /** At the end of a take. A node that does not shut down promptly is killed. */
    CompletableFuture<?> dismiss() {
        if (isRunning() && !frozen && serving.isDone()) {
            stop(10);
        } else if (isRunning()) {
            crash();
        }
        return lastExit;
    }

    private void hear(Event event) {
        switch (event.words().get(0)) {
            case "serving" -> serving.complete(null);
            case "late" -> {
                if (!excused) {
                    notebook.noteDelay(Long.parseLong(event.words().get(1)));
                }
                excused = false;
            }
            case "metadata" -> notebook.noteMetadata(event);
            case "ends", "holds" -> notebook.conclude(name, event.text());
            default -> notebook.note(name, event);
        }
    }
}
