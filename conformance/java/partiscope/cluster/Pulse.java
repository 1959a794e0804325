package partiscope.cluster;

import java.util.function.LongConsumer;
import partiscope.recorder.Event;
import partiscope.recorder.Threads;

/** Wakes ten times a second. A garbage collection and a starved JVM both make it late. */
final class Pulse {
    private static final long REST_MICROS = 100_000;
    private static final long NOTICEABLE_MICROS = 10_000;

    private Pulse() { }

    static void start(LongConsumer lateBy, Runnable task) {
        Threads.start(() -> {
            while (true) {
                long due = Event.clock() + REST_MICROS;
                Event.sleepUntil(due);
                long late = Event.clock() - due;
                if (late > NOTICEABLE_MICROS) {
                    lateBy.accept(late);
                }
                task.run();
            }
        });
    }
}
