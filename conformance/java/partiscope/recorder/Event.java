package partiscope.recorder;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;

/** Something that one process saw, stamped where it happened. It travels between processes as a line. */
public record Event(long micros, String text) {
    /** The one clock that all processes on a machine share. */
    public static long clock() {
        return ChronoUnit.MICROS.between(Instant.EPOCH, Instant.now());
    }

    public static void sleepUntil(long micros) throws InterruptedException {
        Thread.sleep(Math.max(0, (micros - clock() + 999) / 1000));
    }

    public static Event now(String text) {
        return new Event(clock(), text);
    }

    static Event parse(String line) {
        String[] parts = line.split(" ", 2);
        return new Event(Long.parseLong(parts[0]), parts[1]);
    }

    String line() {
        return micros + " " + text;
    }

    public List<String> words() {
        return List.of(text.split(" "));
    }
}
