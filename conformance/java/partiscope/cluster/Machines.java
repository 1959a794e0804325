package partiscope.cluster;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.spi.ToolProvider;
import partiscope.recorder.Child;
import partiscope.recorder.Event;

/** Keeps warmed JVMs waiting, because a simulated broker starts at once. One that survives a take is used again. */
final class Machines {
    private final Path folder;
    private final List<String> options = new ArrayList<>(List.of("-Xmx256m", "-Xmn16m", "-Xlog:disable"));
    private final Deque<Machine> idle = new ArrayDeque<>();
    private final Object warming = new Object();

    /** Makes a class-data archive, which halves what each JVM costs to start. */
    Machines(Path folder) throws Exception {
        this.folder = folder;
        // An archive cannot be made from a folder of classes.
        Path classes = Path.of(Machines.class.getProtectionDomain().getCodeSource().getLocation().toURI());
        String jar = folder.resolve("recorder.jar").toString();
        ToolProvider.findFirst("jar").orElseThrow().run(System.out, System.err, "cf", jar, "-C", classes + "", ".");
        options.addAll(List.of("-cp", System.getProperty("java.class.path").replace(classes.toString(), jar)));
        Path archive = folder.resolve("classes.jsa");
        Machine model = new Machine("-XX:ArchiveClassesAtExit=" + archive);
        model.jvm.order("exit");
        model.jvm.exit().get();
        options.add("-XX:SharedArchiveFile=" + archive);
    }

    /** Warms one JVM at a time, which leaves the takes that are playing a core. */
    Deque<Machine> hire(long count) throws Exception {
        Deque<Machine> hired = new ArrayDeque<>();
        synchronized (warming) {
            while (hired.size() < count) {
                Machine waiting = takeIdle();
                hired.add(waiting == null ? new Machine() : waiting);
            }
        }
        return hired;
    }

    private synchronized Machine takeIdle() {
        return idle.poll();
    }

    private synchronized void giveBack(Machine machine) {
        idle.add(machine);
    }

    /** A JVM that runs {@link NodeMain}. */
    final class Machine {
        final Child jvm;
        volatile Consumer<Event> listener = event -> { };
        private final BlockingQueue<Event> answers = new LinkedBlockingQueue<>();

        private Machine(String... extraOptions) throws Exception {
            List<String> all = new ArrayList<>(options);
            all.addAll(List.of(extraOptions));
            Path rehearsal = Settings.rehearsal(Files.createTempDirectory(folder, "rehearsal"));
            jvm = new Child(NodeMain.class, all, List.of(rehearsal.toString()), this::hear);
        }

        private void hear(Event event) {
            if (event.text().equals(NodeMain.DONE)) {
                answers.add(event);
            } else {
                listener.accept(event);
            }
        }

        void release() {
            listener = event -> { };
            giveBack(this);
        }

        /** Returns whether the order was carried out in time. */
        boolean ask(String order, long seconds) throws InterruptedException {
            jvm.order(order);
            return answers.poll(seconds, TimeUnit.SECONDS) != null;
        }
    }
}
