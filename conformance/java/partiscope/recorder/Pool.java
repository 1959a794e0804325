package partiscope.recorder;

import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** Worker threads to which the polling thread hands its records. */
final class Pool {
    private final ExecutorService threads;
    private final long room;
    private long backlog;

    Pool(Scenario.Workers workers) {
        threads = Executors.newFixedThreadPool(workers.threads());
        room = (long) workers.threads() + workers.queue();
    }

    synchronized void submit(Threads.Task task) {
        backlog++;
        threads.execute(() -> {
            Threads.runOrExit(task);
            finish();
        });
    }

    void awaitRoom() throws InterruptedException {
        awaitBacklog(room);
    }

    void drain() throws InterruptedException {
        awaitBacklog(0);
        threads.shutdown();
    }

    private synchronized void finish() {
        backlog--;
        notifyAll();
    }

    private synchronized void awaitBacklog(long atMost) throws InterruptedException {
        while (backlog > atMost) {
            wait();
        }
    }
}
