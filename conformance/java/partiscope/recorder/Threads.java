package partiscope.recorder;

/** Background threads whose failure ends the recording, instead of leaving a hole in it. */
public final class Threads {
    private Threads() { }

    public interface Task {
        void run() throws Exception;
    }

    public static void start(Task task) {
        Thread thread = new Thread(() -> runOrExit(task));
        thread.setDaemon(true);
        thread.start();
    }

    public static void runOrExit(Task task) {
        try {
            task.run();
        } catch (Exception failure) {
            failure.printStackTrace();
            System.exit(1);
        }
    }
}
