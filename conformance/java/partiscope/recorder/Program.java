package partiscope.recorder;

import java.util.function.Consumer;

/** What one consumer process runs: a polling thread that takes the recorder's orders. */
abstract class Program {
    final Role role;
    final Scenario.App app;
    final Consumer<String> report;
    final Pace pace = new Pace();
    final Failures failures;
    volatile boolean stopping;

    Program(Role role, Consumer<Event> events) {
        this.role = role;
        app = role.launch().app();
        report = text -> events.accept(Event.now(text));
        failures = new Failures(role, report);
    }

    static Program of(Role role, Consumer<Event> events) {
        return role.launch().app().share() == null ? new Application(role, events) : new ShareApplication(role, events);
    }

    /** Opens a consumer, polls until it has to stop, and closes it. */
    abstract void live() throws Exception;

    /** Called from another thread. */
    void obey(String order) {
        String[] words = order.split(" ");
        switch (words[0]) {
            case "start" -> Threads.start(() -> {
                Tap.listen(new ClientLog(role, report)::hear);
                live();
                report.accept("exit");
                failures.close();
            });
            case "stop" -> stopping = true;
            case "stall" -> pace.setStalled(true);
            case "resume" -> pace.setStalled(false);
            case "dismiss" -> {
                stopping = true;
                pace.release();
            }
            case "threw" -> failures.count(Long.parseLong(words[1]));
            case "settle" -> { }
            default -> throw new IllegalArgumentException("unknown order: " + order);
        }
    }
}
