package partiscope.cluster;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import partiscope.recorder.Event;

/** Collects a take's events, and writes them as the lines of a recording. */
final class Notebook {
    private static final long PATIENCE_MICROS = 180_000_000;

    /** The latest word of the metadata on a partition, a broker or the quorum. */
    private record Known(long version, String text) { }

    private final List<Event> events = new ArrayList<>();
    private final List<String> conclusions = new ArrayList<>();
    private final Map<String, Known> metadata = new HashMap<>();
    private long zero = Long.MAX_VALUE;
    private long end = Long.MAX_VALUE;
    private long worstDelay;

    /** Opens with the metadata as it stands. */
    synchronized long begin(long duration) {
        zero = Event.clock();
        end = zero + duration;
        metadata.keySet().stream().sorted().forEach(it -> note(it, new Event(zero, metadata.get(it).text())));
        return zero;
    }

    synchronized boolean isOver() {
        return Event.clock() > end;
    }

    synchronized void note(String actor, Event event) {
        if (zero <= event.micros() && event.micros() <= end) {
            events.add(new Event(event.micros(), actor + " " + event.text()));
        }
    }

    /** For what is found out after the end. */
    synchronized void conclude(String actor, String text) {
        conclusions.add((end - zero) / 1000 + " " + actor + " " + text);
    }

    /** Takes {@code metadata <version> <subject> <text>}, and keeps it if it is news. */
    synchronized void noteMetadata(Event event) {
        String[] parts = event.text().split(" ", 4);
        Known news = new Known(Long.parseLong(parts[1]), parts[3]);
        Known old = metadata.getOrDefault(parts[2], new Known(-1, ""));
        if (news.version() > old.version()) {
            metadata.put(parts[2], news);
            if (!news.text().equals(old.text())) {
                note(parts[2], new Event(event.micros(), news.text()));
            }
            notifyAll();
        }
    }

    /** Returns what the metadata says of the subject, once that passes the test. */
    synchronized String await(String subject, Predicate<String> test) throws InterruptedException {
        long deadline = Event.clock() + PATIENCE_MICROS;
        while (!metadata.containsKey(subject) || !test.test(metadata.get(subject).text())) {
            if (Event.clock() > deadline) {
                throw new IllegalStateException(subject + " never became ready: " + metadata);
            }
            wait(1000);
        }
        return metadata.get(subject).text();
    }

    synchronized void noteDelay(long micros) {
        if (Event.clock() > zero && Event.clock() - micros < end) {
            worstDelay = Math.max(worstDelay, micros);
        }
    }

    synchronized long worstDelay() {
        return worstDelay;
    }

    synchronized List<String> lines() {
        List<String> lines = new ArrayList<>();
        events.stream().sorted(Comparator.comparingLong(Event::micros))
            .forEach(event -> lines.add((event.micros() - zero) / 1000 + " " + event.text()));
        lines.addAll(conclusions);
        return lines;
    }
}
