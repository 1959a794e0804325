package partiscope.recorder;

/** Background threads whose failure ends the recording, instead of leaving a hole in it. */
final class Threads {
    private Threads() { }

    interface Task {
        void run() throws Exception;
    }

    static void start(Task task) {
        Thread thread = new Thread(() -> runOrExit(task));
        thread.setDaemon(true);
        thread.start();
    }

    static void runOrExit(Task task) {
        try {
            task.run();
        } catch (Exception failure) {
            failure.printStackTrace();
            System.exit(1);
        }
    }
}
