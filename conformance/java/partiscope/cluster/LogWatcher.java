package partiscope.cluster;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import kafka.cluster.Partition;
import kafka.server.BrokerServer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.internals.Topic;
import org.apache.kafka.common.record.internal.ControlRecordType;
import org.apache.kafka.common.record.internal.Record;
import org.apache.kafka.common.record.internal.RecordBatch;
import org.apache.kafka.storage.internals.log.LogSegment;
import org.apache.kafka.storage.internals.log.UnifiedLog;
import partiscope.recorder.Child;
import partiscope.recorder.Event;

/** Reports on a broker's logs from inside it, because a client sees neither a follower nor past the high watermark. */
final class LogWatcher {
    private static final Pattern TRUNCATION =
        Pattern.compile("partition=([^_][^,]*)-(\\d+),.*Truncating to offset \\{}");
    /** Offsets change with every record, so they are reported only at every so many looks. */
    private static final int LOOKS_PER_REPORT = 3;

    private final BrokerServer broker;
    private final Map<String, String> reported = new HashMap<>();
    private long looks;

    LogWatcher(BrokerServer broker) {
        this.broker = broker;
    }

    /** A log announces a truncation just before it makes it. */
    void hear(String pattern, Object[] values) {
        Matcher truncation = TRUNCATION.matcher(pattern);
        if (truncation.find()) {
            var partition = new TopicPartition(truncation.group(1), Integer.parseInt(truncation.group(2)));
            long end = broker.logManager().getLog(partition, false).orElseThrow().logEndOffset();
            Child.report(Event.now("truncates " + partition + " " + values[0] + " " + end));
        }
    }

    /** Follows the logs that this broker believes it leads. */
    synchronized void look() {
        boolean offsetsDue = ++looks % LOOKS_PER_REPORT == 0;
        for (Partition partition : partitions()) {
            partition.leaderLogIfLocal().foreach(log -> {
                if (offsetsDue) {
                    reportChange("offsets " + log.topicPartition(), offsets(log));
                }
                if (log.config().compact) {
                    reportGaps(log);
                }
                return null;
            });
        }
    }

    /** Every replica's offsets and records, at the end of a take. */
    synchronized void reportContents() {
        for (Partition partition : partitions()) {
            UnifiedLog log = partition.localLogOrException();
            Child.report(Event.now("ends " + log.topicPartition() + " " + offsets(log)));
            Runs held = new Runs();
            contents(log).forEach(entry -> held.add(entry.source(), entry.offset(), entry.number()));
            held.lines().forEach(run -> Child.report(Event.now("holds " + log.topicPartition() + " " + run)));
        }
    }

    private void reportGaps(UnifiedLog log) {
        long end = log.logEndOffset();
        List<Long> present;
        try {
            present = contents(log).stream().map(Entry::offset).toList();
        } catch (RuntimeException swapped) {
            // The cleaner replaced a segment while it was being read. The next look sees the result.
            return;
        }
        List<String> gaps = new ArrayList<>();
        for (long offset = log.logStartOffset(); offset < end; offset++) {
            if (!present.contains(offset)) {
                gaps.add(String.valueOf(offset));
            }
        }
        reportChange("lacks " + log.topicPartition(), gaps.isEmpty() ? "-" : String.join(",", gaps));
    }

    private void reportChange(String subject, String value) {
        if (!value.equals(reported.put(subject, value))) {
            Child.report(Event.now(subject + " " + value));
        }
    }

    private List<Partition> partitions() {
        List<Partition> partitions = new ArrayList<>();
        for (UnifiedLog log : broker.logManager().allLogs()) {
            if (!Topic.isInternal(log.topicPartition().topic())) {
                broker.replicaManager().onlinePartition(log.topicPartition()).foreach(partitions::add);
            }
        }
        return partitions;
    }

    private static String offsets(UnifiedLog log) {
        return log.logStartOffset() + " " + log.lastStableOffset() + " " + log.highWatermark() + " "
            + log.logEndOffset();
    }

    /** The source is a producer, or the kind of a transaction marker, which has no number. */
    private record Entry(long offset, String source, Long number) { }

    private static List<Entry> contents(UnifiedLog log) {
        List<Entry> entries = new ArrayList<>();
        for (LogSegment segment : log.logSegments()) {
            for (RecordBatch batch : segment.log().batches()) {
                for (Record record : batch) {
                    entries.add(batch.isControlBatch()
                        ? new Entry(record.offset(), marker(record), null)
                        : new Entry(record.offset(), Label.of(record).source(), Label.of(record).number()));
                }
            }
        }
        return entries;
    }

    private static String marker(Record record) {
        return ControlRecordType.parse(record.key()).name().toLowerCase(Locale.ROOT);
    }
}
