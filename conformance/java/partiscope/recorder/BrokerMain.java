package partiscope.recorder;

import java.io.OutputStream;
import java.io.PrintStream;
import java.util.Collection;
import kafka.Kafka;
import kafka.tools.StorageTool;
import org.apache.kafka.common.Uuid;

/** Formats and runs one KRaft broker from a properties file, and reports what its group coordinator decides. */
final class BrokerMain {
    private BrokerMain() { }

    public static void main(String[] arguments) {
        Tap.install();
        Tap.listen(BrokerMain::hear);
        Threads.runOrExit(() -> {
            String[] format = {"format", "--config", arguments[0], "--cluster-id=" + Uuid.randomUuid()};
            StorageTool.execute(format, new PrintStream(OutputStream.nullOutputStream()));
        });
        Threads.start(() -> Kafka.main(arguments));
        Child.reportReady();
        Child.obey(order -> { });
        Runtime.getRuntime().halt(0);
    }

    /** The patterns are {@code GroupMetadataManager}'s. */
    private static void hear(String pattern, Object[] values) {
        if (pattern.contains("Preparing to rebalance group {}")) {
            report(values[0], "preparing");
        } else if (pattern.contains("Stabilized group {} generation {}")) {
            report(values[0], "completing " + values[1]);
        } else if (pattern.contains("Group {} with generation {} is now empty")) {
            report(values[0], "empty " + values[1]);
        } else if (pattern.contains("Assignment received from leader {} for group {}")) {
            report(values[1], "stable");
        } else if (pattern.contains("Member {} in group {} has failed")) {
            report(values[1], "evicted " + values[0]);
        } else if (pattern.contains("Group {} removed dynamic members who haven't")
            || pattern.contains("Group {} removed members who haven't sent their sync")) {
            ((Collection<?>) values[1]).forEach(member -> report(values[0], "evicted " + member));
        } else if (pattern.contains("[Group {}] Member {} has left group through explicit")
            || pattern.contains("Dynamic member {} has left group through explicit")) {
            boolean late = String.valueOf(values[2]).contains("poll timeout");
            report(values[0], (late ? "evicted " : "removed ") + values[1]);
        } else if (pattern.contains("[GroupId {}] Bumped group epoch to {}")) {
            report(values[0], "epoch " + values[1]);
        } else if (pattern.contains("[GroupId {}] Member {} fenced from the group")) {
            report(values[0], "evicted " + values[1]);
        } else if (pattern.contains("Member {} left the consumer group")
            || pattern.contains("Member {} left the share group")) {
            report(values[0], "removed " + values[1]);
        } else if (pattern.contains("[GroupId {}] Converted the")) {
            report(values[0], "converted " + (pattern.endsWith("classic group.") ? "classic" : "consumer"));
        }
    }

    private static void report(Object group, String what) {
        Child.report(Event.now(group + " " + what));
    }
}
