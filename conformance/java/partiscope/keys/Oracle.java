package partiscope.keys;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.apache.kafka.clients.producer.internals.BuiltInPartitioner;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.common.utils.internals.AppInfoParser;

/** Reads keys and partition counts as JSON from standard input, and prints where Kafka's producer sends each. */
public final class Oracle {
    record Problem(String key, int partitions) { }

    record Report(String kafka, List<Integer> verdicts) { }

    private Oracle() { }

    public static void main(String[] arguments) throws IOException {
        ObjectMapper json = new ObjectMapper();
        try (StringSerializer serializer = new StringSerializer()) {
            List<Integer> verdicts = Stream.of(json.readValue(System.in, Problem[].class))
                .map(it -> BuiltInPartitioner.partitionForKey(serializer.serialize("", it.key()), it.partitions()))
                .toList();
            json.writeValue(System.out, new Report(AppInfoParser.getVersion(), verdicts));
        }
    }
}
