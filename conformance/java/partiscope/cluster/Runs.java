package partiscope.cluster;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Shortens a list whose numbers count up: {@code shop 4 7 *2} stands for {@code shop 4 7} and {@code shop 5 8}. */
final class Runs {
    private final List<Run> runs = new ArrayList<>();

    private record Run(String name, List<Long> first, long count) {
        List<Long> next() {
            return first.stream().map(number -> number + count).toList();
        }
    }

    /** A null number is left out. */
    synchronized void add(String name, Long... values) {
        List<Long> numbers = Stream.of(values).filter(Objects::nonNull).toList();
        Run last = runs.isEmpty() ? null : runs.get(runs.size() - 1);
        if (last != null && last.name().equals(name) && last.next().equals(numbers)) {
            runs.set(runs.size() - 1, new Run(name, last.first(), last.count() + 1));
        } else {
            runs.add(new Run(name, numbers, 1));
        }
    }

    synchronized List<String> lines() {
        return runs.stream().map(run -> run.name() + " "
            + run.first().stream().map(String::valueOf).collect(Collectors.joining(" "))
            + (run.count() == 1 ? "" : " *" + run.count())).toList();
    }
}
