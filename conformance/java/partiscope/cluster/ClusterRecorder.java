package partiscope.cluster;

import java.nio.file.Files;
import java.util.Set;
import org.apache.kafka.clients.producer.internals.Sender;
import partiscope.recorder.Studio;
import partiscope.recorder.Tap;

/** Plays each take on a cluster of its own, in which every broker and controller is a JVM. */
public final class ClusterRecorder {
    private ClusterRecorder() { }

    public static void main(String[] arguments) throws Exception {
        Tap.installFor(Set.of(Sender.class.getName()));
        Studio.run(Script.class, (job, folder) -> {
            Machines machines = new Machines(folder);
            return order -> new ClusterTake(order, machines, Files.createTempDirectory(folder, "take")).play();
        });
    }
}
