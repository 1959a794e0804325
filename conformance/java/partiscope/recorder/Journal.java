package partiscope.recorder;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Collects a take's events and writes them as the lines of a recording, with routine ones summarised. */
final class Journal {
    private static final List<String> NAMES_A_MEMBER_ID = List.of("evicted", "removed");

    private final List<Entry> entries = new ArrayList<>();
    private final Map<String, String> labelsByMemberId = new HashMap<>();
    /** The entry that each kind of routine event may still extend. */
    private final Map<String, Entry> open = new HashMap<>();

    private static final class Entry {
        private final String actor;
        private final Event first;
        private long lastMicros;
        private long count = 1;

        Entry(String actor, Event first) {
            this.actor = actor;
            this.first = first;
        }
    }

    synchronized void add(String actor, Event event) {
        List<String> words = event.words();
        switch (words.get(0)) {
            case "id" -> labelsByMemberId.put(words.get(words.size() - 1), actor);
            case "processed", "queued" -> {
                String key = actor + " " + words.get(0) + " " + words.get(1);
                Entry run = open.get(key);
                boolean follows = run != null
                    && Long.parseLong(run.first.words().get(2)) + run.count == Long.parseLong(words.get(2));
                extend(key, follows, actor, event);
            }
            case "committed", "commit-withheld", "error" -> {
                String key = actor + " " + event.text();
                extend(key, open.containsKey(key), actor, event);
            }
            default -> {
                entries.add(new Entry(actor, event));
                open.keySet().removeIf(key -> key.startsWith(actor + " error "));
            }
        }
    }

    private void extend(String key, boolean follows, String actor, Event event) {
        if (follows) {
            open.get(key).count++;
            open.get(key).lastMicros = event.micros();
        } else {
            Entry entry = new Entry(actor, event);
            entries.add(entry);
            open.put(key, entry);
        }
    }

    synchronized boolean mentions(String actor) {
        return entries.stream().anyMatch(entry -> entry.actor.equals(actor));
    }

    /** The generation that a group's latest join phase ended in, or -1 while another is under way. */
    synchronized int generation(String group) {
        int generation = -1;
        for (Entry entry : entries) {
            List<String> words = entry.first.words();
            if (entry.actor.equals(group) && !words.get(0).equals("stable")) {
                generation = words.get(0).equals("completing") ? Integer.parseInt(words.get(1)) : -1;
            }
        }
        return generation;
    }

    /** Forgets the warm-up, apart from where it left each member. */
    synchronized void forgetWarmUp() {
        List<String> kept = List.of("start", "leads", "assigned", "takes", "revoked", "completing", "shares");
        entries.removeIf(entry -> !kept.contains(entry.first.words().get(0)));
        open.clear();
    }

    /** Times are milliseconds from {@code zero}, so those of the warm-up are negative. */
    synchronized List<String> lines(long zero) {
        return entries.stream()
            .sorted(Comparator.comparingLong(entry -> entry.first.micros())).map(entry -> {
                List<String> words = entry.first.words();
                String text = NAMES_A_MEMBER_ID.contains(words.get(0))
                    ? words.get(0) + " " + labelsByMemberId.getOrDefault(words.get(1), "?") : entry.first.text();
                String repeats = entry.count == 1 ? ""
                    : " *" + entry.count + " until " + (entry.lastMicros - zero) / 1000;
                return Math.floorDiv(entry.first.micros() - zero, 1000) + " " + entry.actor + " " + text + repeats;
            }).toList();
    }
}
