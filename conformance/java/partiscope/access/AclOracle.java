package partiscope.access;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.io.IOException;
import java.net.InetAddress;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.acl.AclPermissionType;
import org.apache.kafka.common.metrics.Metrics;
import org.apache.kafka.common.metrics.internals.PluginMetricsImpl;
import org.apache.kafka.common.network.ClientInformation;
import org.apache.kafka.common.network.ListenerName;
import org.apache.kafka.common.protocol.ApiKeys;
import org.apache.kafka.common.requests.RequestContext;
import org.apache.kafka.common.requests.RequestHeader;
import org.apache.kafka.common.resource.PatternType;
import org.apache.kafka.common.resource.ResourcePattern;
import org.apache.kafka.common.security.auth.KafkaPrincipal;
import org.apache.kafka.common.security.auth.SecurityProtocol;
import org.apache.kafka.common.utils.internals.AppInfoParser;
import org.apache.kafka.common.utils.internals.SecurityUtils;
import org.apache.kafka.metadata.authorizer.StandardAcl;
import org.apache.kafka.metadata.authorizer.StandardAuthorizer;
import org.apache.kafka.server.authorizer.Action;
import org.apache.kafka.server.authorizer.AuthorizationResult;

/** Reads ACLs and attempts as JSON from standard input, and prints what Kafka's authorizer says to each. */
public final class AclOracle {
    record Resource(String kind, String name) { }

    record Acl(boolean allows, String user, String host, String operation, Resource resource, boolean prefixed) { }

    record Attempt(String user, String host, String operation, Resource resource) { }

    record Problem(List<String> superUsers, boolean allowEveryone, List<Acl> acls, List<Attempt> attempts) { }

    record Report(String kafka, List<List<Boolean>> verdicts) { }

    private AclOracle() { }

    public static void main(String[] arguments) throws IOException {
        ObjectMapper json = new ObjectMapper();
        List<List<Boolean>> verdicts = new ArrayList<>();
        for (Problem problem : json.readValue(System.in, Problem[].class)) {
            verdicts.add(solve(problem));
        }
        json.writeValue(System.out, new Report(AppInfoParser.getVersion(), verdicts));
    }

    private static List<Boolean> solve(Problem problem) throws IOException {
        try (StandardAuthorizer authorizer = new StandardAuthorizer(); Metrics metrics = new Metrics()) {
            String superUsers = problem.superUsers().stream().map(it -> "User:" + it).collect(Collectors.joining(";"));
            authorizer.configure(Map.of(
                StandardAuthorizer.SUPER_USERS_CONFIG, superUsers,
                StandardAuthorizer.ALLOW_EVERYONE_IF_NO_ACL_IS_FOUND_CONFIG, problem.allowEveryone()));
            authorizer.withPluginMetrics(new PluginMetricsImpl(metrics, Map.of()));
            // The controller never stores one ACL twice.
            problem.acls().stream().distinct().forEach(acl -> authorizer.addAcl(Uuid.randomUuid(), standard(acl)));
            authorizer.completeInitialLoad();
            List<Boolean> verdicts = new ArrayList<>();
            for (Attempt attempt : problem.attempts()) {
                List<AuthorizationResult> results = authorizer.authorize(context(attempt), List.of(action(attempt)));
                verdicts.add(results.get(0) == AuthorizationResult.ALLOWED);
            }
            return verdicts;
        }
    }

    private static StandardAcl standard(Acl acl) {
        return new StandardAcl(
            SecurityUtils.resourceType(acl.resource().kind()),
            acl.resource().name(),
            acl.prefixed() ? PatternType.PREFIXED : PatternType.LITERAL,
            "User:" + acl.user(),
            acl.host(),
            SecurityUtils.operation(acl.operation()),
            acl.allows() ? AclPermissionType.ALLOW : AclPermissionType.DENY);
    }

    private static Action action(Attempt attempt) {
        Resource resource = attempt.resource();
        ResourcePattern pattern =
            new ResourcePattern(SecurityUtils.resourceType(resource.kind()), resource.name(), PatternType.LITERAL);
        return new Action(SecurityUtils.operation(attempt.operation()), pattern, 1, false, false);
    }

    /** A host is a literal address, so nothing is looked up and nothing is contacted. */
    private static RequestContext context(Attempt attempt) throws IOException {
        return new RequestContext(
            new RequestHeader(ApiKeys.METADATA, ApiKeys.METADATA.latestVersion(), "oracle", 0),
            "oracle",
            InetAddress.getByName(attempt.host()),
            new KafkaPrincipal(KafkaPrincipal.USER_TYPE, attempt.user()),
            ListenerName.forSecurityProtocol(SecurityProtocol.SASL_SSL),
            SecurityProtocol.SASL_SSL,
            ClientInformation.EMPTY,
            false);
    }
}
