package partiscope.recorder;

import java.util.List;
import java.util.UUID;
import java.util.concurrent.Semaphore;

/** A JVM for one consumer that will be crashed or frozen. It starts ahead of time and waits. */
final class Host {
    /** Holds one record. */
    static final String REHEARSAL_TOPIC = "rehearsal";

    private Host() { }

    public static void main(String[] arguments) throws Exception {
        Tap.install();
        Role role = Scenario.JSON.readValue(arguments[0], Role.class);
        rehearse(role.bootstrap(), Long.parseLong(arguments[1]));
        Application application = new Application(role, Child::report);
        Child.reportReady();
        Child.obey(application::obey);
        Runtime.getRuntime().halt(0);
    }

    /** Lives one consumer's life in a group of its own, so that loading classes takes no time out of a take. */
    static void rehearse(String bootstrap, long sessionTimeout) throws InterruptedException {
        long minute = 60_000_000;
        var config = new Scenario.Config(sessionTimeout, sessionTimeout / 10, minute, 1,
            List.of("cooperative-sticky"), true, minute, "earliest", minute);
        var app = new Scenario.App(new Scenario.Source(List.of(0), null), 0, 0, 0, "sync", null);
        var launch = new Scenario.Launch(0, null, config, app);
        var role = new Role(bootstrap, "", List.of(REHEARSAL_TOPIC), UUID.randomUUID().toString(), "A", launch);
        Semaphore cue = new Semaphore(0);
        Application application = new Application(role, event -> {
            if (List.of("processed", "exit").contains(event.words().get(0))) {
                cue.release();
            }
        });
        application.obey("start");
        cue.acquire();
        application.obey("stop");
        cue.acquire();
    }
}
