package partiscope.recorder;

import java.util.Set;
import java.util.function.BiConsumer;
import org.slf4j.ILoggerFactory;
import org.slf4j.IMarkerFactory;
import org.slf4j.Marker;
import org.slf4j.event.Level;
import org.slf4j.helpers.BasicMarkerFactory;
import org.slf4j.helpers.LegacyAbstractLogger;
import org.slf4j.helpers.MessageFormatter;
import org.slf4j.helpers.NOPMDCAdapter;
import org.slf4j.spi.MDCAdapter;
import org.slf4j.spi.SLF4JServiceProvider;

/**
 * Listens to Kafka's own log, which is the only place where it tells of retried errors and of the coordinator's
 * decisions. As the logging back end, it gets each message's arguments as objects.
 */
public final class Tap implements SLF4JServiceProvider {
    private static final String CLIENT = "org.apache.kafka.clients.consumer.internals.";
    /** These have a trace message in a loop that may spin. */
    private static final Set<String> TRACED = Set.of(CLIENT + "ClassicKafkaConsumer", CLIENT + "AsyncKafkaConsumer",
        CLIENT + "RequestState");
    private static final Set<String> TAPPED = Set.of("org.apache.kafka.clients.NetworkClient",
        CLIENT + "ConsumerCoordinator", CLIENT + "ConsumerHeartbeatRequestManager", CLIENT + "CommitRequestManager",
        CLIENT + "ShareHeartbeatRequestManager", CLIENT + "ShareMembershipManager",
        "org.apache.kafka.coordinator.group.GroupMetadataManager");
    /** These log errors whenever a topic gains a partition, or a member is refused. */
    private static final Set<String> CRY_WOLF = Set.of("state.change.logger", CLIENT + "ConsumerMembershipManager");
    private static final InheritableThreadLocal<BiConsumer<String, Object[]>> LISTENER =
        new InheritableThreadLocal<>();
    /** Null in a take of consumers. */
    private static volatile Set<String> chosen;

    /** Hears only these loggers, and prints no errors, because a cluster in trouble logs them all the time. */
    public static void installFor(Set<String> loggers) {
        chosen = loggers;
        install();
    }

    /** Must run before anything logs. */
    static void install() {
        System.setProperty("slf4j.provider", Tap.class.getName());
        System.setProperty("slf4j.internal.verbosity", "WARN");
    }

    /** Hears the pattern and arguments of what this thread logs, and every thread that it goes on to start. */
    public static void listen(BiConsumer<String, Object[]> listener) {
        LISTENER.set(listener);
    }

    @Override
    public ILoggerFactory getLoggerFactory() {
        return name -> new Logger(name,
            chosen == null ? TAPPED.contains(name) || TRACED.contains(name) : chosen.contains(name));
    }

    @Override
    public IMarkerFactory getMarkerFactory() {
        return new BasicMarkerFactory();
    }

    @Override
    public MDCAdapter getMDCAdapter() {
        return new NOPMDCAdapter();
    }

    @Override
    public String getRequestedApiVersion() {
        return "2.0";
    }

    @Override
    public void initialize() { }

    private static final class Logger extends LegacyAbstractLogger {
        private static final long serialVersionUID = 1;
        private final boolean tapped;

        Logger(String name, boolean tapped) {
            this.name = name;
            this.tapped = tapped;
        }

        @Override
        protected void handleNormalizedLoggingCall(Level level, Marker marker, String pattern, Object[] arguments,
                                                   Throwable thrown) {
            BiConsumer<String, Object[]> listener = LISTENER.get();
            if (tapped && listener != null) {
                listener.accept(pattern, arguments);
            } else if (level == Level.ERROR && chosen == null && !CRY_WOLF.contains(name)) {
                String message = MessageFormatter.basicArrayFormat(pattern, arguments);
                System.err.println(name + ": " + message + (thrown == null ? "" : " " + thrown));
            }
        }

        @Override
        protected String getFullyQualifiedCallerName() {
            return null;
        }

        @Override
        public boolean isTraceEnabled() {
            return TRACED.contains(name);
        }

        @Override
        public boolean isDebugEnabled() {
            return tapped;
        }

        @Override
        public boolean isInfoEnabled() {
            return tapped;
        }

        @Override
        public boolean isWarnEnabled() {
            return tapped;
        }

        @Override
        public boolean isErrorEnabled() {
            return true;
        }
    }
}
