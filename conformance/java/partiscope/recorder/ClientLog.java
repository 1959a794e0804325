package partiscope.recorder;

import java.util.Collection;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.internals.HeartbeatRequestState;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.protocol.Errors;
import org.apache.kafka.common.requests.AbstractResponse;
import org.apache.kafka.common.requests.ConsumerGroupHeartbeatResponse;
import org.apache.kafka.common.requests.HeartbeatResponse;
import org.apache.kafka.common.requests.JoinGroupResponse;
import org.apache.kafka.common.requests.LeaveGroupResponse;
import org.apache.kafka.common.requests.OffsetCommitResponse;
import org.apache.kafka.common.requests.SyncGroupResponse;

/** Reports what a consumer logs but never tells its application. */
record ClientLog(Role role, Consumer<String> report) {
    private static final long REST_NANOS = 2_000_000;

    void hear(String pattern, Object[] values) {
        if (pattern.endsWith("Polling for fetches with timeout {}")) {
            restIfSpinning((Long) values[0]);
        } else if (pattern.contains("An inflight request already exists")
            && values[0] instanceof HeartbeatRequestState) {
            // The background thread spins too, while a heartbeat is due and the last one is unanswered.
            restIfSpinning(0);
        } else if (pattern.contains("Received {} response from node")) {
            hearAnswer((AbstractResponse) values[3]);
        } else if (pattern.contains("onsumer poll timeout has expired. This means")) {
            report.accept("overdue");
        } else if (pattern.contains("Failing OffsetCommit request since the consumer is not part")) {
            report.accept("commit-withheld");
        } else if (pattern.contains("Reconciling assignment with local epoch")) {
            report.accept("shares" + role.spell(((Collection<?>) values[2]).stream()
                .map(TopicPartition.class::cast).toList()));
        }
    }

    /**
     * Whenever a heartbeat is due, {@code poll()} spins until the other thread has sent it. Dozens of consumers
     * would starve each other that way, so each turn rests for a moment.
     */
    private static void restIfSpinning(long pollTimeout) {
        if (pollTimeout == 0) {
            LockSupport.parkNanos(REST_NANOS);
        }
    }

    private void hearAnswer(AbstractResponse response) {
        if (response instanceof JoinGroupResponse join) {
            report.accept("id " + join.data().memberId());
            if (join.error() == Errors.NONE && join.isLeader()) {
                report.accept("leads");
            }
        } else if (!(response instanceof SyncGroupResponse || response instanceof HeartbeatResponse
            || response instanceof LeaveGroupResponse || response instanceof OffsetCommitResponse
            || response instanceof ConsumerGroupHeartbeatResponse)) {
            return;
        }
        response.errorCounts().keySet().stream().filter(error -> error != Errors.NONE).findFirst().ifPresentOrElse(
            error -> report.accept("error " + error.name() + " " + response.apiKey().name),
            () -> {
                if (response instanceof OffsetCommitResponse) {
                    report.accept("committed");
                }
            });
    }
}
