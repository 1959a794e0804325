package partiscope.assignors;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.stream.IntStream;
import org.apache.kafka.common.utils.internals.AppInfoParser;

/** Reads assignment problems as JSON from standard input, and prints what Kafka's assignors answer. */
public final class Oracle {
    private static final int TRIES = 200;
    /** A power of two, so a bucket below 16 is the same in every hash map of the default size or more. */
    private static final int BUCKETS = 64;

    /**
     * @param inIdOrder the answers when Java's hash order of the members is their id order
     * @param distinct how many answers there were in all, with ids in any hash order
     */
    record Verdict(Set<Problem.Answer> inIdOrder, int distinct) { }

    record Report(String kafka, List<Verdict> verdicts) { }

    private Oracle() { }

    public static void main(String[] arguments) throws IOException {
        ObjectMapper json = new ObjectMapper();
        List<Verdict> verdicts = new ArrayList<>();
        for (Problem problem : json.readValue(System.in, Problem[].class)) {
            verdicts.add(ask(problem));
        }
        json.writeValue(System.out, new Report(AppInfoParser.getVersion(), verdicts));
    }

    private static Verdict ask(Problem problem) {
        Random random = new Random(1);
        int members = problem.members().size();
        List<String> orderedIds = IntStream.range(0, members).mapToObj(place -> nameInBucket(place, random)).toList();
        Set<Problem.Answer> inIdOrder = new LinkedHashSet<>();
        Set<Problem.Answer> all = new HashSet<>();
        for (int i = 0; i < TRIES; i++) {
            // Topic names are hashed too, so they change with every try.
            List<String> topics = names(problem.partitionCounts().size(), random);
            List<String> ids = names(members, random);
            if (problem.assignor().startsWith(ServerProblem.PREFIX)) {
                inIdOrder.add(ServerProblem.inOrder(problem).solve(orderedIds));
                all.add(ServerProblem.named(problem, topics).solve(ids));
            } else {
                inIdOrder.add(problem.solve(orderedIds, topics));
                all.add(problem.solve(ids, topics));
            }
        }
        all.addAll(inIdOrder);
        return new Verdict(inIdOrder, all.size());
    }

    private static List<String> names(int count, Random random) {
        return IntStream.range(0, count).mapToObj(place -> name(place, random)).toList();
    }

    /** Sorts by its place and ends at random, as a member id does. */
    private static String name(int place, Random random) {
        return (char) ('A' + place) + "-" + Long.toHexString(random.nextLong());
    }

    private static String nameInBucket(int place, Random random) {
        while (true) {
            String name = name(place, random);
            int hash = name.hashCode();
            if (Math.floorMod(hash ^ (hash >>> 16), BUCKETS) == place) {
                return name;
            }
        }
    }
}
