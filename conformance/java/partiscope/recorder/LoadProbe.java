package partiscope.recorder;

import java.util.concurrent.ConcurrentSkipListMap;

/**
 * Measures how long the machine holds things up, by asking the coordinator a trivial question all the time. A
 * garbage collection on either side, a full request queue and a starved thread all delay the answer.
 */
final class LoadProbe {
    private static final long REST_MICROS = 25_000;

    /** How late each answer was, by when it came. */
    private final ConcurrentSkipListMap<Long, Long> delays = new ConcurrentSkipListMap<>();

    LoadProbe(Broker broker) {
        Threads.start(() -> {
            long answered = Event.clock();
            while (true) {
                long due = answered + REST_MICROS;
                Event.sleepUntil(due);
                broker.admin.listConsumerGroupOffsets("probe").all().get();
                answered = Event.clock();
                delays.put(answered, answered - due);
            }
        });
    }

    Watch watch(long from, long limit) {
        return new Watch(from, limit);
    }

    /** The worst delay of one take, its own late actions included. */
    final class Watch {
        private final long limit;
        private long seenUntil;
        private long worst;

        private Watch(long from, long limit) {
            this.limit = limit;
            seenUntil = from;
        }

        /** Gives up early, and returns false, once the take is spoiled. */
        boolean waitUntil(long micros) throws InterruptedException {
            while (worstDelay() <= limit && Event.clock() < micros) {
                Event.sleepUntil(Math.min(micros, Event.clock() + 1_000_000));
            }
            return worst <= limit;
        }

        void noteDone(long due) {
            worst = Math.max(worst, Event.clock() - due);
        }

        long worstDelay() {
            delays.tailMap(seenUntil).forEach((answered, delay) -> {
                seenUntil = answered;
                worst = Math.max(worst, delay);
            });
            return worst;
        }
    }
}
