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
        Role role = Studio.JSON.readValue(arguments[0], Role.class);
        rehearse(role.bootstrap(), role.launch().config().protocol(), Long.parseLong(arguments[1]));
        Program program = Program.of(role, Child::report);
        Child.reportReady();
        Child.obey(program::obey);
        Runtime.getRuntime().halt(0);
    }

    /** Lives one consumer's life in a group of its own, so that loading classes takes no time out of a take. */
    static void rehearse(String bootstrap, String protocol, long sessionTimeout) throws Exception {
        visit(bootstrap, UUID.randomUUID().toString(), protocol, sessionTimeout, () -> { });
    }

    /** Joins a group to read the rehearsal topic, and leaves again after {@code meanwhile}. */
    static void visit(String bootstrap, String groupId, String protocol, long sessionTimeout, Threads.Task meanwhile)
            throws Exception {
        long minute = 60_000_000;
        var config = new Scenario.Config(protocol, null, sessionTimeout, sessionTimeout / 10, minute, 1,
            List.of("cooperative-sticky"), true, minute, "earliest", minute);
        var source = new Scenario.Source(List.of(0), null);
        var app = new Scenario.App(source, 0, 0, 0, "sync", false, null, null, null, null);
        var launch = new Scenario.Launch(0, null, config, app);
        var role = new Role(bootstrap, "", List.of(REHEARSAL_TOPIC), groupId, "visitor", launch);
        Semaphore cue = new Semaphore(0);
        Application application = new Application(role, event -> {
            if (List.of("processed", "exit").contains(event.words().get(0))) {
                cue.release();
            }
        });
        application.obey("start");
        cue.acquire();
        meanwhile.run();
        application.obey("stop");
        cue.acquire();
    }
}
