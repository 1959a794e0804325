package partiscope.recorder;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Semaphore;
import java.util.function.Consumer;

/**
 * The recorder's handle on one consumer process. Those that get a signal have a JVM each. The rest are threads of the
 * recorder, which no broker can tell apart and which lets two cores carry hundreds.
 */
final class Pod {
    /** Many JVMs starting at once would hold up the takes that are under way. */
    private static final Semaphore STARTING = new Semaphore(3, true);

    final Scenario.Launch launch;
    /** The name in the recording, given at its start. */
    volatile String label;
    volatile boolean askedToStop;
    volatile boolean ended;
    /** The generation of its latest assigned callback, or 0 for {@code assign()} and in a share group. */
    volatile Integer generation;

    private final Map<String, Integer> faults = new HashMap<>();
    private Consumer<String> orders;
    private Child child;
    private Relay relay;

    Pod(Scenario.Launch launch) {
        this.launch = launch;
    }

    /** Returns the address that this pod must use for it to be isolated later. */
    String routeThrough(Relay ownRelay) {
        relay = ownRelay;
        return relay.address();
    }

    void prepareThread(Role role, Consumer<Event> events) {
        orders = Program.of(role, events)::obey;
    }

    void prepareJvm(Role role, long sessionTimeout, Consumer<Event> events) throws Exception {
        List<String> arguments = List.of(Studio.JSON.writeValueAsString(role), String.valueOf(sessionTimeout));
        STARTING.acquire();
        try {
            child = new Child(Host.class, List.of("-Xmx96m", "-Xms16m"), arguments, events);
        } finally {
            STARTING.release();
        }
        orders = child::order;
    }

    void order(String order) {
        orders.accept(order);
    }

    void crash() {
        ended = true;
        child.close();
    }

    /** Faults of one kind may overlap. Returns whether this began the first or ended the last. */
    boolean setFault(String fault, boolean begins) throws Exception {
        int before = faults.getOrDefault(fault, 0);
        int after = Math.max(0, before + (begins ? 1 : -1));
        faults.put(fault, after);
        if (before > 0 == after > 0) {
            return false;
        }
        switch (fault) {
            case "stall" -> order(begins ? "stall" : "resume");
            case "freeze" -> child.signal(begins ? "STOP" : "CONT");
            case "isolate" -> relay.setCut(begins);
            default -> throw new IllegalArgumentException("cannot play the fault " + fault);
        }
        return true;
    }

    void dismiss() {
        if (relay != null) {
            relay.setCut(false);
        }
        if (child != null) {
            child.close();
        } else {
            order("dismiss");
        }
    }
}
