package partiscope.access;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.kafka.common.metrics.MetricConfig;
import org.apache.kafka.common.metrics.Metrics;
import org.apache.kafka.common.metrics.Quota;
import org.apache.kafka.common.metrics.QuotaViolationException;
import org.apache.kafka.common.metrics.Sensor;
import org.apache.kafka.common.metrics.stats.Rate;
import org.apache.kafka.common.utils.internals.AppInfoParser;
import org.apache.kafka.server.config.QuotaConfig;
import org.apache.kafka.server.quota.QuotaUtils;

/** Reads timed requests as JSON from standard input, and prints the delay that a broker would give each. */
public final class QuotaOracle {
    record Request(long millis, long bytes) { }

    record Problem(long quota, List<Request> requests) { }

    record Report(String kafka, List<List<Long>> verdicts) { }

    private QuotaOracle() { }

    public static void main(String[] arguments) throws IOException {
        ObjectMapper json = new ObjectMapper();
        List<List<Long>> verdicts =
            Stream.of(json.readValue(System.in, Problem[].class)).map(QuotaOracle::solve).toList();
        json.writeValue(System.out, new Report(AppInfoParser.getVersion(), verdicts));
    }

    /** The sensor is set up as ClientQuotaManager's is, which would also start a thread and read the clock. */
    private static List<Long> solve(Problem problem) {
        try (Metrics metrics = new Metrics()) {
            MetricConfig config = new MetricConfig()
                .timeWindow(QuotaConfig.QUOTA_WINDOW_SIZE_SECONDS_DEFAULT, TimeUnit.SECONDS)
                .samples(QuotaConfig.NUM_QUOTA_SAMPLES_DEFAULT)
                .quota(Quota.upperBound(problem.quota()));
            Sensor sensor = metrics.sensor("tenant");
            sensor.add(metrics.metricName("byte-rate", "Produce"), new Rate(), config);
            List<Long> delays = new ArrayList<>();
            for (Request request : problem.requests()) {
                try {
                    sensor.record(request.bytes(), request.millis(), true);
                    delays.add(0L);
                } catch (QuotaViolationException violation) {
                    delays.add(QuotaUtils.throttleTime(violation, request.millis()));
                }
            }
            return delays;
        }
    }
}
